package cli_test

import (
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/fault"
	"wenshu/internal/llm/llmtest"
	"wenshu/internal/testdb"
)

const password = "pa55-s3cret"

// refusePassword acts as PostgreSQL does on a wrong password. A failed step shows in the client's error.
func refusePassword(conn net.Conn) {
	server := pgproto3.NewBackend(conn, conn)
	_, _ = server.ReceiveStartupMessage()
	server.Send(&pgproto3.AuthenticationCleartextPassword{})
	_ = server.Flush()
	_, _ = server.Receive()
	server.Send(&pgproto3.ErrorResponse{Severity: "FATAL", Code: "28P01", Message: `password authentication failed for user "reader"`})
	_ = server.Flush()
}

func noSecret(t *testing.T, p *apptest.Project, outcomes ...outcome) {
	t.Helper()
	var all strings.Builder
	for _, o := range outcomes {
		all.WriteString(o.out + o.err)
	}
	_ = filepath.WalkDir(filepath.Join(p.Dir, ".wenshu"), func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		all.Write(data)
		return nil
	})
	for _, secret := range []string{"s3cret", llmtest.Key[len(llmtest.Key)-8:]} {
		if strings.Contains(all.String(), secret) {
			t.Errorf("%q is in the state or in %+v", secret, outcomes)
		}
	}
}

func TestFaultsNameTheCauseAndTheFix(t *testing.T) {
	type setup = func(*testing.T, *apptest.Project)
	edit := func(file, old, replacement string) setup {
		return func(_ *testing.T, p *apptest.Project) { p.Edit(file, old, replacement) }
	}
	url := func(url string) setup { return func(_ *testing.T, p *apptest.Project) { p.Vars["SHOP_URL"] = url } }
	server := func(handle func(net.Conn)) setup {
		return func(t *testing.T, p *apptest.Project) {
			p.Vars["SHOP_URL"] = "postgres://reader:" + password + "@" + testdb.Serve(t, handle) + "/shop?sslmode=disable"
		}
	}
	badKey := func(t *testing.T, p *apptest.Project) {
		refuse := llmtest.Refuse(http.StatusUnauthorized, `{"error":{"message":"Incorrect API key provided: `+llmtest.Key+`"}}`)
		p.UseModel(llmtest.New(t, refuse, refuse, refuse, refuse, refuse).Config())
	}
	const model = apptest.Model
	for name, c := range map[string]struct {
		breaks     setup
		code       fault.Code
		place      string // as check reports it
		cause, fix string
	}{
		"YAML syntax":       {edit(model, "time: sold_on", "time: sold_on: x"), fault.BadProject, model + ":4: ", "invalid YAML", "quote text"},
		"SQL syntax":        {edit(model, "sum(amount)", "sum(amount"), fault.BadProject, model + ":10: ", "( is never closed", ""},
		"unknown key":       {edit(model, "time:", "tiem:"), fault.BadProject, model + ":4: ", `unknown key "tiem"`, "did you mean time?"},
		"metric's column":   {edit(model, "sum(amount)", "sum(amont)"), fault.BadProject, model + ":10: ", "amont", "amount"},
		"dimension column":  {edit(model, "stores.region", "stores.regoin"), fault.BadProject, model + ":7: ", "regoin", "did you mean region"},
		"repeated join key": {edit(model, "stores: {key: id}", "stores: {key: length(region)}"), fault.BadProject, model + ":2: ", "share a key", "correct the `key`"},
		"unset variable":    {url(""), fault.BadProject, "wenshu.yaml:3: ", "SHOP_URL is not set", ".env"},
		"malformed URL":     {url("postgres://reader:a/" + password + "@127.0.0.1/shop"), fault.BadProject, "wenshu.yaml:3: ", "malformed", "percent-encoded"},
		"written password":  {edit("wenshu.yaml", "${SHOP_URL}", "postgres://reader:"+password+"@127.0.0.1/shop"), fault.BadProject, "wenshu.yaml:3: ", "secret", "move it to .env"},
		"missing file":      {url("duckdb:gone.duckdb"), fault.Unreachable, "wenshu.yaml:3: ", "does not exist", "correct its path"},
		"no server":         {server(func(net.Conn) {}), fault.Unreachable, "wenshu.yaml:3: ", "does not answer at 127.0.0.1:", "check that it is running"},
		"wrong password":    {server(refusePassword), fault.Unreachable, "wenshu.yaml:3: ", `refused the password of user "reader"`, "correct the user and password"},
		"bad key":           {badKey, fault.ModelAuth, "wenshu.yaml: ", "refused the API key", "LLM_API_KEY"},
		"broken .env": {func(_ *testing.T, p *apptest.Project) { p.Write(".env", `SHOP_URL="`+password) },
			fault.BadProject, ".env: ", "NAME=value", "quotes closed"},
	} {
		t.Run(name, func(t *testing.T) {
			p := shop(t)
			c.breaks(t, p)
			question := "revenue by region last month"
			if c.code == fault.ModelAuth {
				question = "tell me a joke"
			}
			plain := run(t, p, "", "ask", question)
			verbose := run(t, p, "", "ask", "--verbose", question)
			asJSON := run(t, p, "", "ask", "--json", "--verbose", question)
			check := run(t, p, "", "check", "--verbose")
			answer := decode[app.Answer](t, asJSON.out)
			if plain.status != 1 || plain.out != "" || asJSON.status != 1 || check.status != 1 || answer.Status != app.Failed || answer.Error != c.code {
				t.Errorf("ask: %+v\nask --json: %+v\ncheck: %+v", plain, asJSON, check)
			}
			for _, message := range []string{plain.err, verbose.err, answer.Text, check.out} {
				holds(t, message, c.cause, c.fix)
			}
			holds(t, check.out, "Problems:\n"+c.place)
			if c.code != fault.BadProject {
				holds(t, verbose.err, "cause=")
				holds(t, check.err, "cause=")
			}
			if chinese := ask(t, p, "上个月各大区销售额，再讲个笑话"); name != "metric's column" && chinese.Text == answer.Text {
				t.Errorf("a Chinese question got %q", chinese.Text)
			}
			noSecret(t, p, plain, verbose, asJSON, check)
		})
	}
}

func TestBadQuestions(t *testing.T) {
	p := shop(t)
	long := strings.Repeat("销售额", 1<<20/9)
	for name, c := range map[string]struct {
		stdin string
		args  []string
		want  string
	}{
		"empty":        {"", []string{""}, "the question is empty; ask for"},
		"empty stdin":  {"\n", []string{"-"}, "the question is empty; ask for"},
		"no lines":     {"\n\n", nil, "the question is empty; ask for"},
		"1 MB":         {long, []string{"-"}, "问题太长，请缩短到 2000 字以内"},
		"1 MB line":    {long, nil, "问题太长，请缩短到 2000 字以内"},
		"one too many": {"", []string{strings.Repeat("a", app.MaxQuestion+1)}, "too long; keep it within 2000"},
		"GBK":          {"\xcf\xfa\xca\xdb\xb6\xee", []string{"-"}, "set the terminal or file to UTF-8"},
		"long ID":      {"", []string{"--conversation", strings.Repeat("a", 129), "revenue"}, "at most 128 characters"},
	} {
		plain := run(t, p, c.stdin, append([]string{"ask"}, c.args...)...)
		answer := decode[app.Answer](t, run(t, p, c.stdin, append([]string{"ask", "--json"}, c.args...)...).out)
		if plain.status != 1 || plain.out != "" || len(plain.err) > 200 || answer.Error != fault.BadQuestion {
			t.Errorf("%s: %+v, %s", name, plain, answer.Error)
		}
		holds(t, plain.err, c.want)
		holds(t, answer.Text, c.want)
	}
	if turns := p.State("SELECT count(*) FROM turns"); turns != "0" {
		t.Errorf("%s refused questions were stored", turns)
	}
	p.Vars["LANG"] = "zh_CN.UTF-8"
	holds(t, run(t, p, "", "ask", "").err, "问题是空的")
}

func TestNoProject(t *testing.T) {
	o := run(t, &apptest.Project{Dir: t.TempDir()}, "", "ask", "revenue")
	if o.status != 1 || strings.Contains(o.err, "wenshu check") {
		t.Errorf("%+v", o)
	}
	holds(t, o.err, "there is no project here", "-C DIR")
}

func TestCheckReportsEveryProblem(t *testing.T) {
	testdb.Each(t, func(t *testing.T, url string) {
		p := apptest.Shop(t, url, "CREATE VIEW twice AS SELECT * FROM stores UNION ALL SELECT * FROM stores")
		if o := run(t, p, "", "check"); o.status != 0 || o.err != "" || strings.Count(o.out, "ok  ") != 4 || strings.Contains(o.out, "model.yaml") {
			t.Errorf("a sound project: %+v", o)
		}
		expect := func(places ...string) {
			t.Helper()
			o := run(t, p, "", "check")
			_, problems, _ := strings.Cut(o.out, "Problems:\n")
			if o.status != 1 || strings.Count(problems, "\n") != len(places) {
				t.Errorf("want %d problems: %+v", len(places), o)
			}
			holds(t, problems, places...)
		}
		p.Edit(apptest.Model, "stores: {key: id}", "stores: {key: id, table: twice}")
		p.Edit(apptest.Model, "stores.region", "stores.zone")
		p.Edit(apptest.Model, "sum(amount)", "sum(price)")
		expect("model.yaml:2: several rows", "model.yaml:7: ", "model.yaml:10: ")

		p.Write("skills/more/SKILL.md", "---\nname: more\ndescription: More.\n---\n")
		p.Write("skills/more/model.yaml", "tables:\n  refunds: {}\n")
		expect("model.yaml:2: several rows", "model.yaml:7: ", "model.yaml:10: ", "skills/more/model.yaml:2: ")

		p.Edit("wenshu.yaml", "yesterday", "tomorrow")
		p.Edit("skills/more/SKILL.md", "name: more", "name: less")
		p.Edit(apptest.Model, "unit:", "units:")
		expect("wenshu.yaml:6: ", "skills/more/SKILL.md:2: ", "skills/sales/model.yaml:10: unknown key")
	})
}

func TestCheckWarns(t *testing.T) {
	p := shop(t)
	p.Vars["LLM_API_KEY"] = llmtest.Key
	p.Edit(apptest.Model, "sql: stores.region", "sql: stores.region, aliases: {华冬: [East]}")
	p.Edit(apptest.Model, "metrics:", "  店号: {sql: stores.id, labels: {1: 甲, 2: 乙}}\nmetrics:")
	o := run(t, p, "", "check")
	if o.status != 0 {
		t.Errorf("%+v", o)
	}
	holds(t, o.out, "Warnings:", `model.yaml:7: 大区 has no value "华冬"`, "model.yaml:9: 店号 holds codes that have no label: 3", "LLM_BASE_URL")
	noSecret(t, p, o)
}

func TestUnusableStateStopsOnlyFollowUps(t *testing.T) {
	for want, spoil := range map[string]func(*apptest.Project){
		"is writable": func(p *apptest.Project) { p.Write(".wenshu", "not a folder, which stops even root") },
		"is damaged":  func(p *apptest.Project) { p.Write(".wenshu/state.db", strings.Repeat("noise", 1000)) },
		"newer wenshu": func(p *apptest.Project) {
			run(t, p, "", "check")
			p.State("INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1) RETURNING id")
		},
	} {
		p := shop(t)
		spoil(p)
		state := filepath.Join(p.Dir, ".wenshu", "state.db")
		before, _ := os.ReadFile(state)

		a := ask(t, p, "revenue last month")
		firstCell(t, a, "123.60")
		holds(t, strings.Join(a.Notes, "\n"), "not saved", state, want)
		if a = ask(t, p, "--conversation", a.Conversation, "revenue by region"); a.Error != fault.Storage {
			t.Errorf("%s: a follow-up got %s", want, a.Text)
		}
		holds(t, run(t, p, "上个月销售额\n华南呢\n", "ask", now).out, "华南销售额 3.50")
		holds(t, run(t, p, "", "check").out, "Warnings:", want)
		if after, _ := os.ReadFile(state); string(after) != string(before) {
			t.Errorf("%s: the file was changed", want)
		}
	}
}
