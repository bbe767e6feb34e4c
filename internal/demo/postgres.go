package demo

import (
	"bytes"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"wenshu/examples"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

const connectTimeout = 10 * time.Second

func createPostgres(ctx context.Context, url string, last time.Time) error {
	connecting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn, err := pgx.Connect(connecting, url)
	if err != nil {
		return fault.New(fault.Unreachable,
			"cannot connect to PostgreSQL (%s); check the URL's host, port, user, password and database",
			"无法连接 PostgreSQL（%s）；请检查地址中的主机、端口、用户、密码和数据库名", serverReason(err)).Because(err)
	}
	defer conn.Close(ctx)

	var inUse bool
	err = conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema'))`).Scan(&inUse)
	if inUse {
		return fault.New(fault.Storage,
			"the database %q already has tables; create an empty one for the demo data",
			"数据库 %q 里已经有表；请为演示数据新建一个空库", conn.Config().Database)
	}
	if err == nil {
		err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return loadPostgres(ctx, tx, last) })
	}
	if err != nil {
		return fault.New(fault.QueryFailed,
			"cannot load the demo data (%s); use a UTF8 database in which this user may create tables",
			"无法写入演示数据（%s）；请使用该用户有权建表的 UTF8 数据库", serverReason(err)).Because(err)
	}
	return nil
}

func loadPostgres(ctx context.Context, tx pgx.Tx, last time.Time) error {
	if _, err := tx.Exec(ctx, "SET LOCAL client_encoding = 'UTF8'"); err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, examples.RetailSchema); err != nil {
		return err
	}
	sheets, err := generate(ctx, last)
	if err != nil {
		return err
	}
	for _, s := range sheets {
		if _, err := tx.Conn().PgConn().CopyFrom(ctx, bytes.NewReader(s.bytes()), "COPY "+s.table+" FROM STDIN (FORMAT csv)"); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, "ANALYZE "+s.table); err != nil {
			return err
		}
	}
	return nil
}

// serverReason returns the server's own words. The driver's may quote the URL.
func serverReason(err error) lang.Text {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return lang.Text{En: e.Message, Zh: e.Message}
	}
	return lang.Text{En: "no reply from a server", Zh: "没有收到服务器的回应"}
}
