package source

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"wenshu/internal/fault"
)

const (
	connectTimeout = 5 * time.Second
	// grace lets the server's own time limit fire first, which keeps the connection.
	grace = 500 * time.Millisecond
)

// postgres keeps nothing in the session and names no prepared statement, so it works behind PgBouncer.
type postgres struct {
	pool *pgxpool.Pool
	opts Options
}

// plainURL matches a URL in which no part of a password can be taken for the
// host or the database, which errors name.
var plainURL = regexp.MustCompile(`^\w+://([^@/?#]*@)?[^@#]*$`)

func openPostgres(url string, opts Options) (driver, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil || !plainURL.MatchString(url) {
		// The cause is dropped, as it may quote the URL.
		return nil, fault.New(fault.BadProject,
			"the URL is malformed, or an option in it is wrong; write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / ? # or %% in the password percent-encoded",
			"URL 格式有误，或其中的选项不正确；请写成 postgres://用户:密码@主机:端口/数据库，密码中的 @ / ? # %% 须做百分号编码")
	}
	if !strings.Contains(url, "pool_max_conns=") {
		config.MaxConns = int32(min(opts.MaxConcurrent, math.MaxInt32))
	}
	conn := config.ConnConfig
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = connectTimeout
	}
	// PgBouncer passes these on, and refuses most others.
	conn.RuntimeParams["client_encoding"] = "UTF8"
	conn.RuntimeParams["DateStyle"] = "ISO, YMD"
	conn.RuntimeParams["TimeZone"] = opts.Zone.String()
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "wenshu"
	}
	conn.BuildContextWatcherHandler = func(c *pgconn.PgConn) ctxwatch.Handler { return &canceller{conn: c} }
	// A ping would cost a round trip; query retries on a dead connection instead.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	return &postgres{pool, opts}, err
}

func (p *postgres) close() { p.pool.Close() }

// native needs no guard of its own: the extended protocol takes one statement.
func (p *postgres) native(ctx context.Context, sql string, into *collector) error {
	return p.query(ctx, sql, into)
}

func (p *postgres) query(ctx context.Context, sql string, into *collector) error {
	ctx, cancel := context.WithTimeout(ctx, p.opts.Timeout+grace)
	defer cancel()
	for retried := false; ; retried = true {
		conn, err := p.pool.Acquire(ctx)
		if err != nil {
			if ctx.Err() != nil && p.pool.Stat().AcquiredConns() > 0 { // the pool was busy
				return errTimeLimit
			}
			return p.unreachable(err)
		}
		start := time.Now()
		err = p.transact(ctx, conn.Conn().PgConn(), sql, into)
		lost := conn.Conn().IsClosed()
		conn.Release()
		refusal, isRefusal := errors.AsType[*pgconn.PgError](err)
		_, explained := errors.AsType[*fault.Error](err)
		switch {
		case err == nil || explained:
			return err
		case ctx.Err() != nil || time.Since(start) >= p.opts.Timeout:
			return errors.Join(errTimeLimit, err)
		case !lost && isRefusal:
			return refused(refusal.Message, err)
		case retried || into.Columns != nil:
			return p.unreachable(err)
		}
		p.pool.Reset() // the server may have restarted since the connections were made
	}
}

// transact sends a whole read-only transaction in one round trip.
func (p *postgres) transact(ctx context.Context, conn *pgconn.PgConn, sql string, into *collector) error {
	ctx, abandon := context.WithCancel(ctx)
	defer func() {
		if ctx.Err() != nil { // a request to cancel may still be on its way, and would hit the next query
			_ = conn.Close(context.Background())
		}
		abandon()
	}()
	var batch pgconn.Batch
	for _, statement := range []string{
		"BEGIN READ ONLY",
		fmt.Sprint("SET LOCAL statement_timeout = ", min(max(p.opts.Timeout.Milliseconds(), 1), 1<<31-1)),
		"SET LOCAL extra_float_digits = 3",
		sql,
		"ROLLBACK",
	} {
		batch.ExecParams(statement, nil, nil, nil, nil)
	}
	results := conn.ExecBatch(ctx, &batch)
	for results.NextResult() {
		rows := results.ResultReader()
		if more, err := p.read(rows, into); more || err != nil {
			abandon()
			_ = results.Close()
			return err
		}
		_, _ = rows.Close() // results reports its error
	}
	err := results.Close()
	if err != nil && !conn.IsClosed() {
		_ = conn.Exec(ctx, "ROLLBACK").Close() // if it fails, the pool drops the connection
	}
	if err == nil && into.Columns == nil {
		return fault.New(fault.QueryFailed, "the statement is not a query; write one SELECT", "该语句不是查询；请写一条 SELECT")
	}
	return err
}

// unreachable explains a failure to connect. Of the URL it names only the address, the user and the database.
func (p *postgres) unreachable(err error) error {
	config := p.pool.Config().ConnConfig
	failure := connectFailure{
		engine: "PostgreSQL", tlsOption: "sslmode", user: config.User, database: config.Database,
		address:  net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))),
		insecure: strings.Contains(err.Error(), "tls error") && !strings.Contains(err.Error(), "failed to receive"),
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		failure.refusal, failure.badPassword, failure.noDatabase = refusal.Message, refusal.Code == "28P01", refusal.Code == "3D000"
	}
	return failure.explain(err)
}
