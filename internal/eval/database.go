package eval

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"wenshu/internal/fault"
	"wenshu/internal/project"
)

const bareConfig = "sources:\n  db: {url: '${EVAL_DATABASE}', timeout: 30s}\ncalendar: {timezone: UTC}\n"

// bare returns a project of one database and no skills. Its models and their limits are those of the
// runner's project, if there is one. The caller must call remove, even after an error.
func (r *Runner) bare(ctx context.Context, database string) (p *project.Project, remove func() error, err error) {
	source, drop, err := r.provide(ctx, database)
	if err != nil {
		return nil, drop, err
	}
	dir, err := os.MkdirTemp("", "wenshu-eval-")
	remove = func() error {
		_ = os.RemoveAll(dir) // a few bytes
		return drop()
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "wenshu.yaml"), []byte(bareConfig), 0o600)
	}
	if err != nil {
		return nil, remove, unwritable(err)
	}
	p, problems := project.Load(dir, func(name string) (string, bool) {
		if name == "EVAL_DATABASE" {
			return source, true
		}
		return r.Env(name)
	})
	if problems == nil && r.Project != nil {
		p.Models, p.Agent = r.Project.Models, r.Project.Agent
	}
	return p, remove, problems.Err()
}

// provide returns the URL of a database, which is a SQLite file or a PostgreSQL dump, less its extension.
func (r *Runner) provide(ctx context.Context, database string) (source string, drop func() error, err error) {
	drop = func() error { return nil }
	if _, err := os.Stat(database + ".sqlite"); err == nil {
		return "sqlite:" + database + ".sqlite", drop, nil
	}
	dump, err := os.ReadFile(database + ".sql")
	if errors.Is(err, fs.ErrNotExist) {
		return "", drop, fault.New(fault.BadCases, "there is neither %[1]s.sqlite nor %[1]s.sql", "%[1]s.sqlite 和 %[1]s.sql 都不存在", database)
	} else if err != nil {
		return "", drop, fault.New(fault.BadCases, "cannot read the dump: %v", "无法读取转储文件：%v", err)
	}
	scratch, err := url.Parse(r.Postgres)
	if err != nil || !strings.HasPrefix(scratch.Scheme, "postgres") || scratch.Query().Has("dbname") || scratch.Query().Has("database") {
		return "", drop, fault.New(fault.BadCases, "%s.sql needs a server to be loaded on; give --postgres postgres://USER@HOST/DATABASE, of an account that may create databases",
			"%s.sql 需要导入到服务器；请用 --postgres postgres://用户@主机/数据库 指定一个可以建库的账号", database)
	}
	name := "wenshu_eval_" + strings.ToLower(rand.Text())
	scratch.Path = "/" + name
	// Neither statement is cancelled with the run, or a database would be left behind.
	manage := func(statement string) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		return execute(ctx, r.Postgres, statement, name)
	}
	if err := manage("CREATE DATABASE " + name + " TEMPLATE template0 ENCODING 'UTF8' LC_COLLATE 'C'"); err != nil {
		return "", drop, err
	}
	drop = func() error { return manage("DROP DATABASE " + name + " WITH (FORCE)") }
	return scratch.String(), drop, execute(ctx, scratch.String(), "SET TIME ZONE 'UTC';"+string(dump), database+".sql")
}

func execute(ctx context.Context, url, script, subject string) error {
	conn, err := pgconn.Connect(ctx, url)
	if err == nil {
		defer conn.Close(ctx)
		err = conn.Exec(ctx, script).Close()
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fault.New(fault.QueryFailed, "%s: the --postgres server refused: %s", "%s：--postgres 服务器拒绝了请求：%s", subject, refusal.Message).Because(err)
	} else if err != nil { // its text may quote the URL
		return fault.New(fault.Unreachable, "%s: no answer from the --postgres server; check its URL", "%s：--postgres 服务器没有响应；请检查其 URL", subject).Because(err)
	}
	return nil
}
