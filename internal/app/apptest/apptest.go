// Package apptest makes projects in temporary folders, for tests and benchmarks.
package apptest

import (
	"database/sql"
	"embed"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"wenshu/examples"
	"wenshu/internal/app"
	"wenshu/internal/demo"
	"wenshu/internal/llm"
	"wenshu/internal/project"
	"wenshu/internal/testdb"
)

// Now is the day after the data of both projects ends.
var Now = time.Date(2026, 3, 18, 10, 0, 0, 0, time.FixedZone("", 8*60*60))

// Model is the path of the shop's one model.yaml.
const Model = "skills/sales/model.yaml"

var (
	//go:embed shop
	shop embed.FS
	//go:embed shop.sql
	shopSQL string
)

// Project is a project's folder, and the environment that it is opened in.
type Project struct {
	Dir  string
	Vars map[string]string
	t    testing.TB
}

// Shop returns a tiny project on the empty database at url, which it fills. More statements may follow its own.
func Shop(t testing.TB, url string, more ...string) *Project {
	t.Helper()
	testdb.Exec(t, url, shopSQL+strings.Join(more, ";"))
	return copyOf(t, shop, "shop", "SHOP_URL", url)
}

// Retail returns the retail example on a database that has its data.
func Retail(t testing.TB, url string) *Project {
	t.Helper()
	return copyOf(t, examples.Retail, "retail", "RETAIL_URL", url)
}

// Demo returns the URL of a new database of the engine, postgres or duckdb, with the demo's data up to the day before Now.
func Demo(t testing.TB, engine string) string {
	t.Helper()
	url := "duckdb:" + filepath.Join(t.TempDir(), "retail.duckdb")
	if engine == "postgres" {
		url = testdb.Postgres(t)
	}
	must(t, demo.Create(t.Context(), url, demo.Yesterday(Now)))
	return url
}

// At returns the project that is in dir, with its source's URL in a variable.
func At(t testing.TB, dir, variable, url string) *Project {
	return &Project{Dir: dir, Vars: map[string]string{variable: url}, t: t}
}

func copyOf(t testing.TB, files fs.FS, folder, variable, url string) *Project {
	t.Helper()
	p := At(t, t.TempDir(), variable, url)
	files, err := fs.Sub(files, folder)
	must(t, err)
	must(t, os.CopyFS(p.Dir, files))
	return p
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Env looks a variable up in Vars.
func (p *Project) Env(name string) (string, bool) {
	value, ok := p.Vars[name]
	return value, ok
}

// UseModel configures a model.
func (p *Project) UseModel(c llm.Config) {
	p.Vars["LLM_BASE_URL"], p.Vars["LLM_API_KEY"], p.Vars["LLM_DEFAULT_MODEL"] = c.BaseURL, c.APIKey, c.Model
	p.Vars["LLM_PROFILE"], p.Vars["LLM_TOOLS"], p.Vars["LLM_RETRIES"] = c.Profile, string(c.Tools), ""
	if c.Retries != nil {
		p.Vars["LLM_RETRIES"] = strconv.Itoa(*c.Retries)
	}
}

// Write replaces a file, and returns its path.
func (p *Project) Write(name, text string) string {
	p.t.Helper()
	path := filepath.Join(p.Dir, name)
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(p.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Edit replaces the first old in a file, which must have it.
func (p *Project) Edit(name, old, replacement string) {
	p.t.Helper()
	text, err := os.ReadFile(filepath.Join(p.Dir, name))
	if err != nil || !strings.Contains(string(text), old) {
		p.t.Fatalf("%s has no %q: %v", name, old, err)
	}
	p.Write(name, strings.Replace(string(text), old, replacement, 1))
}

// Open opens the project until the test ends. Like a process, it keeps the environment that it started with.
func (p *Project) Open() *app.App {
	p.t.Helper()
	started := Project{Vars: maps.Clone(p.Vars)}
	loaded, problems := project.Load(p.Dir, started.Env)
	must(p.t, problems.Err())
	opened, err := app.Open(p.t.Context(), loaded, app.Options{})
	must(p.t, err)
	p.t.Cleanup(func() { must(p.t, opened.Close()) })
	return opened
}

// State runs a statement on state.db, as another process would, and returns its one value.
func (p *Project) State(statement string) (value string) {
	p.t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(p.Dir, ".wenshu", "state.db"))
	must(p.t, err)
	defer db.Close()
	must(p.t, db.QueryRow(statement).Scan(&value))
	return value
}
