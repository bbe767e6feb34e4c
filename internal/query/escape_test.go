package query

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"wenshu/internal/source"
	"wenshu/internal/sql/ast"
	"wenshu/internal/testdb"
)

// backtickEngines are those whose scripts and quoting differ from PostgreSQL's in the same ways.
var backtickEngines = map[string]func(testing.TB) string{"sqlite": testdb.SQLite, "mysql": testdb.MySQL, "mariadb": testdb.MariaDB}

// FuzzEscaper sends text through each real engine, as a value and as a name.
func FuzzEscaper(f *testing.F) {
	r := rand.New(rand.NewPCG(7, 8))
	pieces := []string{"'", `\`, `"`, "`", "?", ";", "-- ", "#", "/*!", "*/", "\n", "\r", "\x1a", " ", "%", "_utf8", "{0}", "縗", "😀", ":a", "0"}
	for range 150 {
		var text strings.Builder
		for range 1 + r.IntN(6) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		f.Add(text.String())
	}
	doors := map[string]*Door{}
	for name, empty := range backtickEngines {
		doors[name] = open(f, empty(f), source.Options{})
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text == "" || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
			return
		}
		request := selecting(ast.Col(text, text), ast.Text(text))
		request.Select.From = &ast.Derived{Query: &ast.Select{Items: []ast.Item{{Expr: ast.Text(text), Alias: text}}}, Alias: text}
		for name, door := range doors {
			if got, err := door.Run(t.Context(), request); err != nil || got.Rows[0][0] != text || got.Rows[0][1] != text {
				t.Errorf("%s: %q: %v, %v", name, text, got, err)
			}
		}
	})
}

func TestCapsAndZonesOnBacktickEngines(t *testing.T) {
	for name, empty := range backtickEngines {
		t.Run(name, func(t *testing.T) {
			url := empty(t)
			// New York's clocks skip this time.
			testdb.Exec(t, url, "CREATE TABLE t (d date, wall datetime); INSERT INTO t VALUES ('2026-03-08', '2026-03-08 02:30:00')"+
				strings.Repeat(", (NULL, NULL)", 100))
			door := open(t, url, source.Options{MaxRows: 100, Zone: zone(t, "America/New_York")})
			for sql, cut := range map[string]bool{
				"select d from t": true, "select d from t where d is null": false, "select d from t order by d offset 2": false,
				"/* c */ with c as (select d from t) select * from c": true, "select d from t where d is null union all select null": true,
			} {
				if got := mustRun(t, door, sql); got.Truncated != cut || len(got.Rows) < 99 || len(got.Rows) > 100 {
					t.Errorf("%s: %d rows, truncated %v", sql, len(got.Rows), got.Truncated)
				}
			}
			local := *time.Local
			defer func() { *time.Local = local }()
			for _, name := range []string{"UTC", "Asia/Shanghai", "America/New_York"} {
				*time.Local = *zone(t, name)
				// Clocks there show 01:30 twice on 1 November.
				expect(t, door, map[string]string{
					"select d, wall, to_timestamp(1793511000), to_timestamp(1793514600), extract(epoch from date '2026-07-01') from t where d is not null": "date|timestamp|timestamp|timestamp|float\n" +
						"2026-03-08|2026-03-08 02:30:00|2026-11-01 01:30:00|2026-11-01 01:30:00|1782878400",
				})
			}
		})
	}
}
