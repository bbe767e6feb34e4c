package source

import (
	"cmp"
	"context"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-sql-driver/mysql"

	"wenshu/internal/fault"
)

// mysqlConnector makes sessions with the settings that the dialect relies on, whatever the server's defaults.
type mysqlConnector struct {
	sqldriver.Connector
	config *mysql.Config
	opts   Options
}

// mysqlSession is a connection that knows how to be found from another.
type mysqlSession struct {
	mysqlConn
	id     any
	server string
	spoilt atomic.Bool
}

type mysqlConn interface {
	sqldriver.Conn
	sqldriver.QueryerContext
	sqldriver.ExecerContext
	sqldriver.SessionResetter
	sqldriver.Validator
}

// IsValid tells the pool whether to keep the connection.
func (s *mysqlSession) IsValid() bool { return !s.spoilt.Load() && s.mysqlConn.IsValid() }

// newMySQLConnector takes no option but tls: others of the driver's would allow files or several statements.
func newMySQLConnector(address string, opts Options) (mysqlConnector, error) {
	malformed := fault.New(fault.BadProject,
		"the URL is malformed; write mysql://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / ? # or %% in the password percent-encoded. Its one option is tls=true, false, skip-verify or preferred",
		"URL 格式有误；请写成 mysql://用户:密码@主机:端口/数据库，密码中的 @ / ? # %% 须做百分号编码。唯一的选项是 tls=true、false、skip-verify 或 preferred")
	u, err := url.Parse(address)
	if err != nil || !plainURL.MatchString(address) || u.Hostname() == "" || len(u.Path) < 2 ||
		!slices.Contains([]string{"", "tls=true", "tls=false", "tls=skip-verify", "tls=preferred"}, u.RawQuery) {
		return mysqlConnector{}, malformed
	}
	config := mysql.NewConfig()
	config.User, config.DBName = u.User.Username(), u.Path[1:]
	config.Passwd, _ = u.User.Password()
	config.Net, config.Addr = "tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3306"))
	config.TLSConfig = cmp.Or(u.Query().Get("tls"), "preferred")
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	return mysqlConnector{connector, config, opts}, err
}

// Connect returns a read-only session with the time limit.
func (c mysqlConnector) Connect(ctx context.Context) (sqldriver.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	s, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	limit := min(max(c.opts.Timeout.Milliseconds(), 1), 1<<31-1)
	own := fmt.Sprint("utf8mb4_0900_bin, max_execution_time = ", limit)
	if strings.Contains(s.server, "MariaDB") {
		own = fmt.Sprintf("utf8mb4_nopad_bin, max_statement_time = %.3f", float64(limit)/1000)
	}
	_, err = s.ExecContext(ctx, "SET NAMES utf8mb4 COLLATE "+own+`, sql_mode = 'NO_ZERO_DATE,NO_ZERO_IN_DATE,NO_UNSIGNED_SUBTRACTION', time_zone = '+00:00', autocommit = 1,
		lc_time_names = 'en_US', sql_select_limit = 18446744073709551615, sql_auto_is_null = 0, group_concat_max_len = 65536`, nil)
	if err == nil {
		err = s.forbidWrites(ctx)
	}
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	return s, nil
}

// forbidWrites makes the session read-only. A server that has no such mode is used only with an account that cannot write.
func (s *mysqlSession) forbidWrites(ctx context.Context) error {
	_, err := s.ExecContext(ctx, "SET SESSION TRANSACTION READ ONLY", nil)
	if _, isRefusal := errors.AsType[*mysql.MySQLError](err); !isRefusal {
		return err
	}
	row, failure := s.row(ctx, "SELECT"+mysqlCanWrite)
	if failure == nil && row[0] == int64(0) {
		return nil
	}
	return fault.New(fault.Unreachable, "the server refuses read-only sessions, and the account may be able to write; give wenshu one that can only SELECT",
		"服务器不支持只读会话，而该账号可能有写权限；请为问数提供只能 SELECT 的账号").Because(errors.Join(err, failure))
}

func (c mysqlConnector) connect(ctx context.Context) (*mysqlSession, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &mysqlSession{mysqlConn: conn.(mysqlConn)}
	row, err := s.row(ctx, "SELECT connection_id(), concat_ws(' ', version(), @@hostname, @@port, @@server_id) LIMIT 1")
	if err != nil {
		_ = s.Close()
		return nil, err
	}
	s.id, s.server = row[0], fmt.Sprint(row[1])
	return s, nil
}

// row returns the first row of a query, with text as strings.
func (s *mysqlSession) row(ctx context.Context, sql string) ([]sqldriver.Value, error) {
	rows, err := s.QueryContext(ctx, sql, nil)
	if err != nil {
		return nil, err
	}
	row := make([]sqldriver.Value, len(rows.Columns()))
	err = rows.Next(row)
	for i, cell := range row {
		if text, ok := cell.([]byte); ok { // the driver will reuse its buffer
			row[i] = string(text)
		}
	}
	return row, errors.Join(err, rows.Close())
}

// unreachable explains a failure to connect. Of the URL it names only the address, the user and the database.
func (c mysqlConnector) unreachable(err error) error {
	if explained, ok := errors.AsType[*fault.Error](err); ok {
		return explained
	}
	failure := connectFailure{engine: "MySQL", tlsOption: "tls", address: c.config.Addr, user: c.config.User, database: c.config.DBName}
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		failure.refusal, failure.badPassword, failure.noDatabase = refusal.Message, refusal.Number == 1045, refusal.Number == 1049
	}
	failure.insecure = errors.Is(err, mysql.ErrNoTLS) || strings.HasPrefix(err.Error(), "tls:")
	return failure.explain(err)
}
