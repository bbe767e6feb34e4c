package source

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"

	"wenshu/internal/fault"
)

// mysqlServer is MySQL or MariaDB. Its connections are read-only and have a time limit.
type mysqlServer struct {
	mysqlConnector
	db *sql.DB
}

func openMySQL(url string, opts Options) (driver, error) {
	connector, err := newMySQLConnector(url, opts)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	db.SetMaxIdleConns(8)
	db.SetConnMaxIdleTime(time.Minute) // before a server or a firewall drops them
	return &mysqlServer{connector, db}, nil
}

// mysqlCanWrite is true if the account has a right to write.
const mysqlCanWrite = `
  EXISTS (SELECT 1 FROM information_schema.columns WHERE table_schema = database() AND privileges REGEXP 'insert|update') OR EXISTS (
    SELECT 1 FROM (
      SELECT grantee, privilege_type FROM information_schema.user_privileges
      UNION ALL SELECT grantee, privilege_type FROM information_schema.schema_privileges
      UNION ALL SELECT grantee, privilege_type FROM information_schema.table_privileges
    ) AS granted WHERE CAST(replace(grantee, '''', '') AS char) = current_user() AND privilege_type IN ('DELETE', 'DROP', 'ALTER', 'FILE'))`

// guards names the read-only setting for each engine, in a comment that only that one reads.
func (m *mysqlServer) guards() guards {
	return guards{timeLimit: true, audit: "SELECT /*M! @@tx_read_only */ /*!80000 @@transaction_read_only */," + mysqlCanWrite}
}

func (m *mysqlServer) close() { _ = m.db.Close() } // nothing was written

// native needs no guard of its own: the connection takes one statement, and is dropped if that was no query.
func (m *mysqlServer) native(ctx context.Context, sql string, into *collector) error {
	return m.query(ctx, sql, into)
}

func (m *mysqlServer) query(ctx context.Context, sql string, into *collector) error {
	ctx, cancel := context.WithTimeout(ctx, m.opts.Timeout+grace)
	defer cancel()
	conn, err := m.db.Conn(ctx)
	if err != nil {
		return m.unreachable(err)
	}
	defer conn.Close()
	var session *mysqlSession
	if err := conn.Raw(func(c any) error { session = c.(*mysqlSession); return nil }); err != nil {
		return err
	}
	if err = runMySQL(ctx, cancel, conn, sql, into); err == nil && ctx.Err() == nil {
		return nil
	}
	refusal, isRefusal := errors.AsType[*mysql.MySQLError](err)
	_, explained := errors.AsType[*fault.Error](err)
	late := errors.Is(ctx.Err(), context.DeadlineExceeded)
	if ctx.Err() != nil { // the driver has only closed the socket
		session.spoilt.Store(true)
		m.kill(session)
	}
	if isRefusal && (refusal.Number == 1317 || refusal.Number == 1927) { // killed by someone else, who may have ended the session too
		session.spoilt.Store(true)
	}
	switch {
	case err == nil || explained:
		return err
	case late, isRefusal && (refusal.Number == 3024 || refusal.Number == 1969): // MySQL's time limit, and MariaDB's
		return errors.Join(errTimeLimit, err)
	case isRefusal:
		return refused(refusal.Message, err)
	}
	return m.unreachable(err)
}

// run calls abandon if it leaves the connection in a state that no other query may meet.
func runMySQL(ctx context.Context, abandon func(), conn *sql.Conn, sql string, into *collector) error {
	rows, err := conn.QueryContext(ctx, sql)
	if err != nil {
		return err
	}
	defer rows.Close()
	if err = readMySQL(rows, into); err == nil && into.Columns == nil {
		err = fault.New(fault.QueryFailed, "the statement is not a query; write one SELECT", "该语句不是查询；请写一条 SELECT")
	}
	if _, isRefusal := errors.AsType[*mysql.MySQLError](err); isRefusal {
		return err
	}
	if err != nil || rows.Next() {
		abandon()
		return err
	}
	if err := errors.Join(rows.Err(), rows.Close()); err != nil {
		return err
	}
	return warned(ctx, conn)
}

// guesses are the warnings with which the engines go on with 0, NULL or a value cut short, where others would fail.
var guesses = []int{1139, 1264, 1265, 1292, 1300, 1301, 1366, 1367, 1411, 1441, 1525, 1690, 1916, 1917, 1918, 1931, 1977, 3854}

// warned turns such a warning about the last query into an error. A zero date is rightly NULL.
func warned(ctx context.Context, conn *sql.Conn) error {
	rows, err := conn.QueryContext(ctx, "SHOW WARNINGS")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var level, message string
		var code int
		if err := rows.Scan(&level, &code, &message); err != nil {
			return err
		}
		wrapped := code == 1105 && strings.HasPrefix(message, "Cast to")
		if (level != "Note" && slices.Contains(guesses, code) || wrapped) && !strings.Contains(message, "'0000-00-") {
			return refused(message, nil)
		}
	}
	return rows.Err()
}

// kill ends a session from a new connection, if that reaches the same server. Should
// it fail, the session's own time limit still holds.
func (m *mysqlServer) kill(session *mysqlSession) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	other, err := m.connect(ctx)
	if err != nil {
		return
	}
	defer other.Close()
	if other.server == session.server {
		_, _ = other.ExecContext(ctx, fmt.Sprint("KILL ", session.id), nil)
	}
}
