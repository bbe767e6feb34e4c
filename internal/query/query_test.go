package query

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/source"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/policy"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

func selecting(items ...ast.Expr) Request {
	tree := &ast.Select{}
	for _, e := range items {
		tree.Items = append(tree.Items, ast.Item{Expr: e})
	}
	return Request{User: policy.Operator, Source: "db", Select: tree}
}

func TestWhoMayAsk(t *testing.T) {
	door := withFixture(t, testdb.DuckDB(t))
	r := request(t, "select amout from orders")
	for _, user := range []policy.User{{}, {Name: policy.Operator.Name}, {Name: "ann", Roles: []string{"manager"}}} {
		r.User = user
		if _, err := door.Run(t.Context(), r); !fault.Is(err, fault.Denied) || strings.Contains(err.Error(), "amount") {
			t.Errorf("%v: %v", user, err)
		}
	}
	r = request(t, "select amount from orders")
	r.User = policy.User{Name: "ann", Roles: []string{"manager", "admin"}}
	if _, err := door.Run(t.Context(), r); err != nil {
		t.Errorf("an admin: %v", err)
	}
	r.Source = "bd2"
	if _, err := door.Run(t.Context(), r); !fault.Is(err, fault.BadProject) {
		t.Errorf("an unknown source: %v", err)
	}
}

func TestRowCap(t *testing.T) {
	testdb.Each(t, func(t *testing.T, url string) {
		testdb.Exec(t, url, "CREATE TABLE t AS SELECT * FROM generate_series(1, 200) s(n)")
		door := open(t, url, source.Options{MaxRows: 100})
		for _, form := range []string{
			"select n from t where n <= %d", "/* c */ with c as (select n from t limit %d) select * from c",
			"select n from t where n < %d union all select 0", "select n from t order by n limit %d offset 5",
		} {
			for n := 99; n <= 101; n++ {
				if got := mustRun(t, door, fmt.Sprintf(form, n)); len(got.Rows) != min(n, 100) || got.Truncated != (n > 100) {
					t.Errorf(form+": %d rows, truncated %v", n, len(got.Rows), got.Truncated)
				}
			}
		}
		r := request(t, "select n from t")
		for _, r.MaxRows = range []int{1, 150, math.MaxInt} {
			if got, err := door.Run(t.Context(), r); err != nil || len(got.Rows) != min(r.MaxRows, 200) || got.Truncated != (r.MaxRows < 200) {
				t.Errorf("a cap of %d: %v", r.MaxRows, err)
			}
		}
	})
}

func TestOutputNames(t *testing.T) {
	long := strings.Repeat("销售额", 10)
	testdb.Each(t, func(t *testing.T, url string) {
		got := mustRun(t, withFixture(t, url), fmt.Sprintf(`select id as %[1]s甲, -id as %[1]s乙, id, id, 1 as "a""b", 2 as "select", id + 1 from orders order by %[1]s乙 limit 1`, long))
		var names []string
		for _, c := range got.Columns {
			names = append(names, c.Name)
		}
		if want := long + "甲 " + long + `乙 id id a"b select column7`; strings.Join(names, " ") != want || got.Rows[0][0] != int64(4) {
			t.Errorf("got %v, %v", names, got.Rows)
		}
	})
}

func TestKeywordsAsNames(t *testing.T) {
	testdb.Each(t, func(t *testing.T, url string) {
		list := "SELECT word FROM pg_get_keywords()"
		if strings.HasPrefix(url, "duckdb:") {
			list = "SELECT keyword_name FROM duckdb_keywords()"
		}
		door := open(t, url, source.Options{})
		keywords, err := door.sources["db"].Native(t.Context(), list)
		if err != nil || len(keywords.Rows) < 400 {
			t.Fatal(keywords, err)
		}
		for _, row := range keywords.Rows {
			mustRun(t, door, fmt.Sprintf(`with %[1]q as (select 1 as %[1]q) select %[1]q from %[1]q join (select 2) as x on true order by %[1]q`, row[0]))
		}
	})
}

func TestTextStaysText(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"'", "''", `\`, `"`, "`", "$$", "$1", "?", ";", "--", "/*", "\n", "\u3000", "\u00a0", "E", "{0}", "%s", "京", "😀"}
	testdb.Each(t, func(t *testing.T, url string) {
		if !strings.HasPrefix(url, "duckdb:") {
			testdb.Exec(t, url, `DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET standard_conforming_strings = off', current_database()); END $$`)
		}
		door := open(t, url, source.Options{})
		for range 200 {
			chosen := make([]string, 1+r.IntN(6))
			for i := range chosen {
				chosen[i] = pieces[r.IntN(len(pieces))]
			}
			text := strings.Join(chosen, "")
			inner := &ast.Select{Items: []ast.Item{{Expr: ast.Text(text), Alias: text}}}
			request := selecting(ast.Col(text, text), ast.Text(text))
			request.Select.From = &ast.Derived{Query: inner, Alias: text}
			got, err := door.Run(t.Context(), request)
			if err != nil || got.Rows[0][0] != text || got.Rows[0][1] != text || got.Columns[0].Name != text {
				t.Fatalf("%q: %v, %v", text, got, err)
			}
		}
	})
}

func TestFloatsKeepEveryDigit(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	values := []float64{5e30, 5e-20, 1000, -0.1, math.MaxFloat64}
	for len(values) < 200 {
		if f := math.Float64frombits(r.Uint64()); !math.IsNaN(f) && !math.IsInf(f, 0) {
			values = append(values, f)
		}
	}
	var items []ast.Expr
	for _, f := range values {
		items = append(items, &ast.Literal{Type: table.Float, Value: table.Float.Format(f)})
	}
	testdb.Each(t, func(t *testing.T, url string) {
		got, err := open(t, url, source.Options{}).Run(t.Context(), selecting(items...))
		if err != nil {
			t.Fatal(err)
		}
		for i, f := range values {
			if got.Rows[0][i] != f {
				t.Errorf("%v became %v", f, got.Rows[0][i])
			}
		}
	})
}

func TestTimesIgnoreTheProcessZone(t *testing.T) {
	testdb.Each(t, func(t *testing.T, url string) {
		// New York's clocks skip 02:30 on 8 March 2026, and show 01:30 twice on 1 November.
		testdb.Exec(t, url, `CREATE TABLE t (d date, wall timestamp, instant timestamptz);
			INSERT INTO t VALUES ('2026-03-08', '2026-03-08 02:30:00', '2026-11-01 05:30:00+00'), ('2026-03-08', '2026-03-08 02:30:00', '2026-11-01 06:30:00+00')`)
		local := *time.Local
		defer func() { *time.Local = local }()
		for _, name := range []string{"UTC", "Asia/Shanghai", "America/New_York"} {
			*time.Local = *zone(t, name)
			door := open(t, url, source.Options{Zone: zone(t, "America/New_York")})
			got := render(mustRun(t, door, `select d, wall, to_char(wall, 'HH24:MI'), instant, count(*) from t where instant = '2026-11-01 01:30:00' group by 1, 2, 4`).Table)
			door.Close()
			if want := "date|timestamp|text|timestamp|int\n2026-03-08|2026-03-08 02:30:00|02:30|2026-11-01 01:30:00|2"; got != want {
				t.Errorf("in %s:\n%s", name, got)
			}
		}
	})
}

func TestIndexesServeConvertedColumns(t *testing.T) {
	url := testdb.Postgres(t)
	door := withFixture(t, url)
	testdb.Exec(t, url, `CREATE INDEX ON orders (at_time); CREATE INDEX ON orders (status); CREATE INDEX ON 订单明细 (unix_s); CREATE INDEX ON 订单明细 (ymd_n);
		CREATE INDEX ON kinds (seen); CREATE INDEX ON kinds (mood); CREATE INDEX ON kinds (code);
		DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET enable_seqscan = off', current_database()); END $$`)
	for _, from := range []string{
		"orders where at_time >= date '2026-02-01'", "orders where status in ('10', '20')", "订单明细 where ymd_n >= '20260101'",
		"订单明细 where to_timestamp(unix_s) < date '2026-02-01'", "kinds where seen >= date_trunc('month', current_date) - interval '1 month'",
		"(select * from kinds) k where date '2026-02-01' > seen", "kinds where mood = 'sad'", "kinds where code >= 'b'",
		"kinds where id = '00000000-0000-0000-0000-00000000000a'",
	} {
		sql := mustRun(t, door, "select 1 from "+from).SQL
		plan, err := door.sources["db"].Native(t.Context(), "EXPLAIN "+sql)
		if err != nil || !strings.Contains(render(plan), "Index Cond") {
			t.Errorf("%s\n%v %v", sql, plan, err)
		}
	}
}

func TestEnginesOwnTypes(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"postgres": {
			"CREATE TYPE mood AS ENUM ('x'); CREATE DOMAIN feeling AS mood; CREATE TABLE t (a numeric, b numeric, c feeling); INSERT INTO t VALUES (1.2500, 0, 'x')",
			"decimal|decimal|text\n1.2500|-1|x",
		},
		"duckdb": {
			"CREATE TABLE t (a ubigint, b utinyint, c enum('x')); INSERT INTO t VALUES (18446744073709551615, 0, 'x')",
			"int|int|text\n18446744073709551615|-1|x",
		},
	} {
		t.Run(name, func(t *testing.T) {
			url := map[string]func(testing.TB) string{"postgres": testdb.Postgres, "duckdb": testdb.DuckDB}[name](t)
			testdb.Exec(t, url, c.script)
			if got := render(mustRun(t, open(t, url, source.Options{}), "select a, b - 1, c from t where c = 'x'").Table); got != c.want {
				t.Errorf("got %s", got)
			}
		})
	}
}

const typical = `with sales as (
  select s.region, date_trunc('month', o.day) as month, sum(o.amount) as amount, null as stores
  from orders o join stores s on s.id = o.store_id
  where o.status in ('10', '20') and o.at_time >= date '2026-01-01' and o.at_time < date '2026-03-01' and s.region is not null
  group by s.region, date_trunc('month', o.day)
  union all
  select region, null, null, count(*) from stores group by region
)
select region as 大区, month, sum(amount) as 销售额, sum(amount) / sum(sum(amount)) over () as share, sum(stores) as stores
from sales group by region, month order by 销售额 desc, region`

func TestPrintedSQLIsReadable(t *testing.T) {
	const want = `WITH sales AS (
  SELECT
    s.region,
    date_trunc('month', o.day::timestamp)::date AS month,
    sum(o.amount) AS amount,
    NULL::bigint AS stores
  FROM orders AS o
  JOIN stores AS s ON s.id = o.store_id
  WHERE o.status IN (10, 20)
    AND o.at_time >= TIMESTAMP '2026-01-01 00:00:00'
    AND o.at_time < TIMESTAMP '2026-03-01 00:00:00'
    AND s.region IS NOT NULL
  GROUP BY s.region, 2
  UNION ALL
  SELECT
    s.region,
    NULL::date AS month,
    NULL::numeric(38, 2) AS amount,
    count(*) AS stores
  FROM stores AS s
  GROUP BY s.region
)
SELECT
  sales.region AS 大区,
  sales.month,
  sum(sales.amount) AS 销售额,
  sum(sales.amount)::float8 / nullif(sum(sum(sales.amount)) OVER (), 0) AS share,
  sum(sales.stores) AS stores
FROM sales
GROUP BY sales.region, sales.month
ORDER BY 销售额 DESC NULLS LAST, 大区
LIMIT 2001`
	if got := mustRun(t, withFixture(t, testdb.Postgres(t)), typical); got.SQL != want || got.Elapsed <= 0 {
		t.Errorf("in %v:\n%s", got.Elapsed, got.SQL)
	}
}

func BenchmarkPrint(b *testing.B) {
	door, r := withFixture(b, testdb.DuckDB(b)), request(b, typical)
	mustRun(b, door, typical)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := door.Print(b.Context(), r); err != nil {
			b.Fatal(err)
		}
	}
}

var engines = []struct {
	name string
	url  func(testing.TB) string
}{{"postgres", testdb.Postgres}, {"duckdb", testdb.DuckDB}}

// BenchmarkRun times a whole trivial query, so nearly all of it is overhead.
func BenchmarkRun(b *testing.B) {
	for _, engine := range engines {
		b.Run(engine.name, func(b *testing.B) {
			door, r := withFixture(b, engine.url(b)), request(b, "select count(*) from stores")
			mustRun(b, door, "select 1")
			for b.Loop() {
				if _, err := door.Run(b.Context(), r); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkFirstUse times connecting and reading a catalog of tables with 20 columns.
func BenchmarkFirstUse(b *testing.B) {
	for _, engine := range engines {
		for _, tables := range []int{10, 500} {
			b.Run(engine.name+"/"+strconv.Itoa(tables), func(b *testing.B) {
				var columns, script strings.Builder
				for i := range 19 {
					fmt.Fprintf(&columns, ", c%d numeric(12, 2)", i)
				}
				for i := range tables {
					fmt.Fprintf(&script, "CREATE TABLE t%d (id integer PRIMARY KEY%s);", i, &columns)
				}
				url := engine.url(b)
				testdb.Exec(b, url, script.String())
				for b.Loop() {
					door := open(b, url, source.Options{Zone: zone(b, "Asia/Shanghai")})
					if _, err := door.Catalog(b.Context(), "db"); err != nil {
						b.Fatal(err)
					}
					door.Close()
				}
			})
		}
	}
}
