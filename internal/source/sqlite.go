package source

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"wenshu/internal/fault"
	"wenshu/internal/source/sqlitefn"
	"wenshu/internal/table"
)

// sqliteFile is a SQLite file, opened read-only by a driver of its own, which has
// the functions that the dialect needs and lets no statement reach another file.
type sqliteFile struct {
	path   string
	opts   Options
	engine sqlite.Driver
	db     *sql.DB
}

func openSQLite(url string, opts Options) (driver, error) {
	path, err := localPath(url, "SQLite", opts.Dir)
	if err != nil {
		return nil, err
	}
	s := &sqliteFile{path: path, opts: opts}
	sqlitefn.Register(&s.engine, opts.Zone)
	s.engine.RegisterConnectionHook(func(conn sqlite.ExecQuerierContext, _ string) error {
		return conn.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(authorize)
	})
	s.db = sql.OpenDB(s)
	return s, nil
}

// authorize refuses what a read-only connection could still do: open a file, hold a lock or change a setting.
func authorize(action sqlite.AuthorizerActionCode, name, value, _, _ string) sqlite.AuthorizerReturnCode {
	switch {
	case action == sqlite.AuthPragma && name == "query_only" && value == "": // only reads it
	case action == sqlite.AuthAttach, action == sqlite.AuthTransaction, action == sqlite.AuthSavepoint,
		action == sqlite.AuthPragma && !slices.Contains([]string{"table_list", "table_xinfo", "index_list", "index_info", "foreign_key_list", "data_version"}, name):
		return sqlite.AuthorizerDeny
	}
	return sqlite.AuthorizerOK
}

// Connect makes s a connector of database/sql.
func (s *sqliteFile) Connect(context.Context) (sqldriver.Conn, error) {
	if err := exists(s.path); err != nil {
		return nil, err
	}
	wait := min(s.opts.Timeout, time.Hour).Milliseconds() // for a writer's lock
	uri := url.URL{Scheme: "file", Path: filepath.ToSlash(s.path), RawQuery: fmt.Sprint("mode=ro&_query_only=1&_defensive=1&_busy_timeout=", wait)}
	return s.engine.Open(uri.String())
}

// Driver completes the connector.
func (s *sqliteFile) Driver() sqldriver.Driver { return &s.engine }

func (s *sqliteFile) guards() guards {
	return guards{audit: "SELECT query_only, 0 FROM pragma_query_only"}
}

func (s *sqliteFile) close() { _ = s.db.Close() } // nothing was written

// query leaves the types of the columns empty: in SQLite only values have types.
// The driver can interrupt the engine only until the first row, so all are computed before it.
func (s *sqliteFile) query(ctx context.Context, sql string, into *collector) error {
	const whole = "WITH `(result)` AS MATERIALIZED (SELECT * FROM (\n%s\n) LIMIT %d) SELECT * FROM `(result)`"
	return s.run(ctx, fmt.Sprintf(whole, sql, min(into.maxRows, 1<<31)+1), into)
}

func (s *sqliteFile) native(ctx context.Context, sql string, into *collector) error {
	if err := s.query(ctx, strings.TrimRight(sql, "; \t\r\n"), into); err != nil {
		return err
	}
	for i := range into.Columns {
		column := fitting(into.Rows, i, nil, s.opts.Zone)
		if err := impose(&into.Table, i, column); err != nil {
			return err
		}
	}
	return nil
}

func (s *sqliteFile) run(ctx context.Context, sql string, into *collector) error {
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	defer cancel()
	rows, err := s.db.QueryContext(ctx, sql)
	if err == nil {
		defer rows.Close()
		err = s.read(rows, into)
	}
	refusal, isRefusal := errors.AsType[*sqlite.Error](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return errors.Join(errTimeLimit, err)
	case !isRefusal:
		return err
	}
	switch refusal.Code() & 0xff {
	case sqlite3.SQLITE_BUSY:
		return errors.Join(errTimeLimit, err)
	case sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_IOERR:
		return fault.New(fault.Unreachable, "%q cannot be read: %.300q; it must be a SQLite file that is whole and not encrypted",
			"无法读取 %q：%.300q；它必须是完整且未加密的 SQLite 文件", s.path, refusal.Error()).Because(err)
	}
	return refused(strings.TrimPrefix(refusal.Error(), "SQL logic error: "), err)
}

func (s *sqliteFile) read(rows *sql.Rows, into *collector) error {
	names, err := rows.Columns()
	for _, name := range names {
		into.Columns = append(into.Columns, table.Column{Name: name})
	}
	if err != nil {
		return err
	}
	return scan(rows, into, func(_ int, value any) (any, error) {
		if t, ok := value.(time.Time); ok { // the driver parses the text of a column that is declared as a date
			return table.Timestamp.Format(t), nil
		}
		return value, nil
	})
}
