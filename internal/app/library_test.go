package app_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/disclose"
	"wenshu/internal/lang"
	"wenshu/internal/sql/policy"
	"wenshu/internal/testdb"
)

// Each thing that the role keeper may not see holds "secret", and each that nobody is told holds "never".
const clinicSQL = `
	CREATE TABLE secret_pay (id integer PRIMARY KEY, band text);
	CREATE TABLE wards (id integer PRIMARY KEY, name text, wing text, motto text, secret_grade text, code text);
	CREATE TABLE stays (id integer PRIMARY KEY, ward integer REFERENCES wards, pay integer REFERENCES secret_pay, state integer, day integer,
		gone boolean, diet text, phone text, contact text, file text, locker text);
	CREATE TABLE visits (id integer, guest text, gift text);
	INSERT INTO visits VALUES (1, 'never d', 'tulips');
	INSERT INTO secret_pay VALUES (1, 'secret band');
	INSERT INTO wards VALUES (1, 'Oak', 'east', 'rest well', 'secret cell', 'secret code'), (2, 'secret ward', 'west', 'secret motto', 'secret cell', 'secret code');
	INSERT INTO stays VALUES (1, 1, 1, 1, 20260101, false, 'vegan', 'never a', 'never@example.com', 'never b', 'L1'),
		(2, 2, 1, 2, 20260102, false, 'secret diet', 'never a', 'never too', 'never b', 'L2'), (3, 1, 1, 1, 20260103, true, 'never c', NULL, NULL, NULL, NULL);
	COMMENT ON TABLE secret_pay IS 'secret table comment';
	COMMENT ON TABLE wards IS 'where patients sleep';
	COMMENT ON COLUMN wards.secret_grade IS 'secret column comment';
	COMMENT ON COLUMN wards.motto IS 'follows secret_grade';
	COMMENT ON COLUMN stays.pay IS '见secret_pay表';`

const clinicModel = `
tables:
  wards: {key: id}
  stays: {key: id, time: day, dates: {day: yyyymmdd}, filter: not gone, joins: {wards: ward}}
  graded: {sql: 'select id, secret_grade as g from wards', key: id}
  guests: {sql: 'with v as (select * from visits) select gift, (select max(w.guest) from v w where w.id = v.id) as who from v'}
  busiest: {sql: 'select ward, count(*) as n from stays group by ward', joins: {wards: ward}}
dimensions:
  ward: {sql: wards.name, entity: true}
  state: {sql: stays.state, labels: {1: admitted, 2: discharged}, groups: {open: [admitted]}}
  file: {sql: stays.file, index: false}
  guest: {sql: guests.who, index: false}
metrics:
  patients: {table: stays, sql: count(*), defaults: {state: open}}
  peak: {table: busiest, sql: max(n)}
  grades: {table: wards, sql: count(distinct secret_grade), description: secret metric}
examples:
  - {question: Stays by diet, sql: "select diet, count(*) from stays where diet = 'vegan' group by 1"}
  - {question: Stays by band, sql: select band from secret_pay}
  - {question: Stays by grade, sql: select secret_grade from wards}
  - {question: Stays in one ward, sql: "select count(*) from stays s join wards w on w.id = s.ward where w.name = 'secret ward'"}
  - {question: Stays in the secret ward, sql: select count(*) from stays where ward = 2}
  - {question: Stays of the secret wing, sql: "select count(*) from wards where wing <> '西区'"}
  - {question: Stays of secret@example.com, sql: select count(*) from stays}
  - {question: Stays of a secret caller, sql: "select count(*) from stays where contact <> '5550199'"}
  - {question: Stays that ended, sql: "select count(*) from stays where state = 2"}
`

func clinic(t *testing.T, url string) *apptest.Project {
	testdb.Exec(t, url, clinicSQL)
	p := apptest.At(t, t.TempDir(), "URL", url)
	p.Write("skills/care/SKILL.md", "---\nname: care\ndescription: Wards and stays.\n---\n- A stay is one night.\n- secret_grade is out of five.\n")
	p.Write("skills/care/model.yaml", clinicModel)
	p.Write("wenshu.yaml", `
sources: {db: {url: '${URL}'}}
roles:
  keeper: {skills: care, rows: {wards: wing = user.wing}, hide: wards.secret_grade, masks: {wards.code: "'***'"}}`)
	return p
}

// everything returns all that a user's library will say.
func everything(t *testing.T, a *app.App, u policy.User) string {
	t.Helper()
	l, need, err := a.Library(t.Context(), u, apptest.Now)
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, budget := range []int{150, 300, 5000} {
		for _, question := range []string{"patients by ward", "peak", "grades", "stays by diet", "stays by band", "stays by grade", "stays in one ward",
			"stays in the secret ward", "stays of the secret wing", "stays of secret@example.com", "stays of a secret caller", "stays that ended", "tulips",
			"secret", "secret ward, secret diet, secret motto, secret cell, secret code, secret band", "never a, never b, never c, never too"} {
			e := l.Select(need(question), budget)
			fmt.Fprintln(&all, e.Stable, e.Specific, e.Tables, e.Values)
		}
		for _, name := range []string{"care", "wards", "stays", "graded", "busiest", "grades", "pay", "secret_pay", "secret_pa"} {
			text, err := l.Load(name, budget)
			fmt.Fprintln(&all, text, strings.Replace(fmt.Sprint(err), `"`+name+`"`, "", 1))
		}
		all.WriteString(l.Outline(budget))
	}
	return all.String()
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%.3000s", part, text)
		}
	}
}

func TestLibraryHoldsOnlyWhatTheUserMaySee(t *testing.T) {
	testdb.Each(t, func(t *testing.T, url string) {
		p := clinic(t, url)
		a := p.Open()
		whole := everything(t, a, policy.Operator)
		wantParts(t, whole, "secret table comment", "secret column comment", "follows secret_grade", "-> secret_pay.id", "'secret band'", "'secret diet'",
			"'secret code'", "secret metric", "WITH graded", "select band from secret_pay", "w.name = 'secret ward'", "secret_grade is out of five",
			"tulips", "Q: Stays in the secret ward", "Q: Stays of the secret wing", "Q: Stays of secret@", "Q: Stays of a secret caller")
		own := everything(t, a, as("keeper", "wing=east"))
		wantParts(t, own, "where patients sleep", "in ('rest well')", "code text -- masked already", "A stay is one night", "SQL: select diet", "Q: Stays that ended",
			"WITH busiest AS (select ward", "patients = count(*) from stays where stays.state = 1, dated by stays.day",
			"1=admitted 2=discharged; open=(1)", "a date as yyyymmdd", "! always filter: not stays.gone")
		for line := range strings.Lines(own) {
			if strings.Contains(line, "secret") {
				t.Errorf("the role is told %q", line)
			}
		}
		if stored := p.State(`SELECT group_concat(CAST(profile AS text)) FROM profiles`); strings.Contains(whole+own+stored, "never") || !strings.Contains(stored, "vegan") {
			t.Errorf("private values are told or stored, or samples are not stored:\n%s", stored)
		}
	})
}

func TestExpiredViewsAreDropped(t *testing.T) {
	a, east := clinic(t, testdb.DuckDB(t)).Open(), as("keeper", "wing=east")
	everything(t, a, policy.Operator)
	everything(t, a, east)
	a.ExpireView(east)
	if everything(t, a, as("keeper", "wing=west")); a.Views() != 2 {
		t.Errorf("%d views", a.Views())
	}
}

func TestSamplesAreStored(t *testing.T) {
	url := testdb.Postgres(t)
	p := clinic(t, url)
	everything(t, p.Open(), policy.Operator)
	testdb.Exec(t, url, `UPDATE stays SET diet = 'kosher'`)
	wantParts(t, everything(t, p.Open(), policy.Operator), "in ('secret diet','vegan')")
	p.State(`UPDATE profiles SET taken_at = taken_at - 3600 RETURNING 1`)
	wantParts(t, everything(t, p.Open(), policy.Operator), "in ('kosher')")
}

func TestProjectWithNoMetrics(t *testing.T) {
	testdb.All(t, func(t *testing.T, e testdb.Engine) {
		if e.Slow {
			t.Skip("loading thousands of rows takes too long")
		}
		url := e.With(t, func(t testing.TB, url string) {
			testdb.Exec(t, url, `CREATE TABLE visits AS SELECT i AS id, CASE WHEN i = 6000 THEN 'rare' ELSE 'common' END AS kind, 'v' || i AS tag,
				repeat('prose ', 20) AS story, 20260101 AS visit_date FROM generate_series(1, 6000) g(i)`)
		})
		p := apptest.At(t, t.TempDir(), "URL", url)
		p.Write("wenshu.yaml", `sources: {db: {url: '${URL}'}}`)
		for _, skills := range []string{"none", "notes only"} {
			a := p.Open()
			if report := a.Check(t.Context()); report.Problems != nil {
				t.Fatal(skills, report.Problems.Err())
			}
			if answer := a.Ask(t.Context(), app.Request{User: policy.Operator, Question: "How many rare visits?"}); answer.Status != app.NeedsModel {
				t.Error(skills, told(answer))
			}
			l, need, err := a.Library(t.Context(), policy.Operator, apptest.Now)
			if err != nil {
				t.Fatal(err)
			}
			got := l.Select(need("How many rare visits?"), 1000)
			wantParts(t, got.Stable+got.Specific, "story text\n", "in ('common','rare')", "tag text -- e.g. 'v", "e.g. 20260101", "visits.kind = 'rare'")
			if skills != "none" {
				wantParts(t, got.Specific, "A visit is one day.")
			}
			p.Write("skills/care/SKILL.md", "---\nname: care\ndescription: Our data.\n---\nA visit is one day.\n")
		}
	})
}

func TestCheckRunsExamples(t *testing.T) {
	p := clinic(t, testdb.DuckDB(t))
	if report := p.Open().Check(t.Context()); report.Problems != nil || !slices.ContainsFunc(report.Passed, func(l lang.Text) bool { return l.En == "skill care: its examples (9) run" }) {
		t.Fatal(report.Problems.Err(), report.Passed)
	}
	if passed := fmt.Sprint(p.Open().Check(t.Context()).Passed); strings.Contains(passed, "sample questions") {
		t.Errorf("there are no sample questions: %s", passed)
	}
	p.Edit("skills/care/model.yaml", "select band", "select bend")
	p.Edit("skills/care/model.yaml", "select secret_grade from wards}", "select name::integer from wards}")
	p.Edit("skills/care/model.yaml", "'vegan'", "'vegen'")
	report := p.Open().Check(t.Context())
	wantParts(t, report.Problems.In(lang.En), "model.yaml:19: ", "bend", "model.yaml:20: ")
	wantParts(t, report.Warnings.In(lang.En), "model.yaml:18: ", "vegen")
}

// TestRetailExcerpts holds that trimming keeps what the gold SQL of each ad hoc case rests on.
func TestRetailExcerpts(t *testing.T) {
	const budget = 1300
	p := apptest.Retail(t, apptest.Demo(t, "duckdb"))
	l, need, err := p.Open().Library(t.Context(), policy.Operator, apptest.Now)
	if err != nil {
		t.Fatal(err)
	}
	asked := 0
	for line := range strings.Lines(readFile(t, "../../examples/retail/cases.jsonl")) {
		var c struct{ Question, SQL string }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		for small := 0; small < budget; small += 130 {
			if e := l.Select(need(c.Question), small); disclose.Tokens(e.Stable+e.Specific) > small {
				t.Fatalf("%s: more than %d tokens", c.Question, small)
			}
		}
		if !strings.Contains(line, `"adhoc"`) {
			continue
		}
		asked++
		e := l.Select(need(c.Question), budget)
		for _, from := range fromClause.FindAllStringSubmatch(c.SQL, -1) {
			name := strings.Fields(from[1])[0]
			if _, err := l.Load(name, budget); err == nil && !slices.Contains(e.Tables, name) {
				t.Errorf("%s: no table %s", c.Question, name)
			}
		}
		for gold, part := range map[string]string{
			"o.status IN": "where orders.status in (20,30,40)", "SUM(i.amount)": "sum(order_items.amount)",
			"DISTINCT ON": "WITH first_orders", "level = 4": "customers.level = 4", "'POS'": "orders.channel = 'POS'",
		} {
			if strings.Contains(c.SQL, gold) {
				wantParts(t, e.Stable+e.Specific, part)
			}
		}
	}
	if asked == 0 {
		t.Error("there is no ad hoc case")
	}
}
