package query

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/source"
	"wenshu/internal/sql/parse"
	"wenshu/internal/sql/policy"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

var now = time.Date(2026, 2, 28, 18, 0, 0, 0, time.UTC)

func zone(t testing.TB, name string) *time.Location {
	t.Helper()
	z, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return z
}

// open returns a door to one source, named db.
func open(t testing.TB, url string, opts source.Options) *Door {
	t.Helper()
	db, err := source.Open("db", url, opts)
	if err != nil {
		t.Fatal(err)
	}
	door := New(db)
	t.Cleanup(door.Close)
	return door
}

// fixture fills an empty PostgreSQL or DuckDB database with the tables of the cases.
func fixture(t testing.TB, url string) {
	t.Helper()
	script, err := os.ReadFile("testdata/fixture.sql")
	if err != nil {
		t.Fatal(err)
	}
	testdb.Exec(t, url, string(script))
}

// withFixture fills such a database and opens it.
func withFixture(t testing.TB, url string) *Door {
	t.Helper()
	fixture(t, url)
	return open(t, url, source.Options{Zone: zone(t, "Asia/Shanghai")})
}

// fixtureOn opens the tables of the cases on any engine.
func fixtureOn(t testing.TB, e testdb.Engine) *Door {
	t.Helper()
	return open(t, e.With(t, fixture), source.Options{Zone: zone(t, "Asia/Shanghai")})
}

func request(t testing.TB, sql string) Request {
	t.Helper()
	tree, err := parse.Query(sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return Request{User: policy.Operator, Source: "db", Select: tree, Now: now, Free: true}
}

func mustRun(t testing.TB, door *Door, sql string) *Result {
	t.Helper()
	result, err := door.Run(t.Context(), request(t, sql))
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return result
}

// render spells a table as a line of types and a line for each row, with floats to 12 digits.
func render(t *table.Table) string {
	cells := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		cells[i] = string(c.Type)
	}
	lines := []string{strings.Join(cells, "|")}
	for _, row := range t.Rows {
		for i, cell := range row {
			switch v := cell.(type) {
			case nil:
				cells[i] = "NULL"
			case float64:
				cells[i] = strconv.FormatFloat(v, 'g', 12, 64)
			default:
				cells[i] = t.Columns[i].Type.Format(cell)
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, "\n")
}

// textCase is a paragraph of testdata/*.txt: comments that start with #, a
// query, and either "----" and its rendered result, or "---- code" and a part
// of its error's message. Two kinds of comment make an exception for some engines:
//
//	# refused by mysql mariadb: a part of the message, which names the construct
//	# not on sqlite: why the engine cannot hold the data, or follows a rule of its own
type textCase struct {
	place, sql, want string
	code             fault.Code
	refused, absent  map[string]string // by engine
}

// except notes the exception that a comment makes, if it starts with prefix.
func except(engines map[string]string, comment, prefix string) {
	if rest, ok := strings.CutPrefix(comment, prefix); ok {
		names, text, _ := strings.Cut(rest, ": ")
		for name := range strings.FieldsSeq(names) {
			engines[name] = text
		}
	}
}

func cases(t testing.TB) []textCase {
	t.Helper()
	files, _ := filepath.Glob("testdata/*.txt")
	var all []textCase
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		line := 1
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
			c := textCase{place: filepath.Base(file) + ":" + strconv.Itoa(line), refused: map[string]string{}, absent: map[string]string{}}
			line += strings.Count(paragraph, "\n") + 2
			for strings.HasPrefix(paragraph, "#") {
				var comment string
				comment, paragraph, _ = strings.Cut(paragraph, "\n")
				except(c.refused, comment, "# refused by ")
				except(c.absent, comment, "# not on ")
			}
			var outcome string
			c.sql, outcome, _ = strings.Cut(paragraph, "\n----")
			outcome, c.want, _ = strings.Cut(outcome, "\n")
			if c.code = fault.Code(strings.TrimSpace(outcome)); c.want == "" {
				t.Fatalf("%s expects nothing", c.place)
			}
			all = append(all, c)
		}
	}
	if len(all) == 0 {
		t.Fatal("no cases")
	}
	return all
}

func TestCases(t *testing.T) {
	testdb.All(t, func(t *testing.T, e testdb.Engine) {
		door := fixtureOn(t, e)
		for _, c := range cases(t) {
			if c.absent[e.Name] != "" {
				continue
			}
			if construct := c.refused[e.Name]; construct != "" {
				c.code, c.want = fault.Unsupported, construct
			}
			t.Run(c.place, func(t *testing.T) {
				r := request(t, c.sql)
				result, err := door.Run(t.Context(), r)
				printed, _ := door.Print(t.Context(), r)
				switch {
				case c.code != "":
					if !fault.Is(err, c.code) || !strings.Contains(err.Error(), c.want) {
						t.Errorf("got %v, want %s: %s", err, c.code, c.want)
					} else if zh := fault.From(err).Text.Zh; strings.Contains(zh+err.Error(), "%!") {
						t.Errorf("badly formatted: %v / %s", err, zh)
					}
				case err != nil:
					t.Errorf("%v\n%s", err, printed)
				case render(result.Table) != c.want:
					t.Errorf("got\n%s\nwant\n%s\nfrom\n%s", render(result.Table), c.want, printed)
				}
			})
		}
	})
}
