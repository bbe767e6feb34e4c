package query

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"wenshu/internal/fault"
	"wenshu/internal/sql/parse"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

// grammar gives, for each kind of expression, its leaves and then its compound forms.
var grammar = map[string][2][]string{
	"<exact>": {
		{"qty", "status", "amount", "id", "3", "-2", "0", "0.125", "coalesce(null, qty)"},
		{
			"(<exact> + <exact>)", "(<exact> - <exact>)", "(<exact> * <exact>)", "(<exact> / 100)", "(<exact> / 0.1)", "-(<exact>)", "abs(<exact>)",
			"round(<exact>, 1)", "floor(<exact>)", "(ceil(<exact>) % qty)", "cast(<exact> as int)", "cast(<exact> as decimal(30, 3))",
			"coalesce(<exact>, <exact>, 0)", "greatest(<exact>, 1, <exact>)", "nullif(<exact>, <exact>)",
			"case when <bool> then <exact> when <bool> then 1 else <exact> end", "length(<text>)", "strpos(<text>, '0')",
			"day(<time>)", "isodow(<time>)", "week(<time>)", "hour(<time>)", "datediff(<time>, <time>)", "datediff('<unit>', <time>, <time>)",
			"(select max(n + <exact>) from (select id as n from stores) s where n <= store_id)",
		},
	},
	"<float>": {
		{"rate", "1e-1"},
		{"(<exact> / qty)", "(<float> * <exact>)", "round(<float>, 2)", "coalesce(<float>, <exact>)", "extract(epoch from at_time - <time>)"},
	},
	"<text>": {
		{"'a''b'", `'\%'`, "'北京 '", "day::text", "status::text"},
		{
			"(<text> || <text>)", "concat(<text>, <exact>)", "upper(<text>)", "trim(<text>)", "left(<text>, qty - 2)", "right(<text>, 2)",
			"substr(<text>, qty - 1, id - 2)", "replace(<text>, '0', '京''')", "to_char(<time>, 'YYYY-Q-IW HH24')", "lpad(<text>, 6, '*')",
		},
	},
	"<time>": {
		{"day", "at_time", "date '2026-01-31'", "timestamp '2024-12-30 23:30:00'"},
		{
			"date_trunc('<unit>', <time>)", "(<time> + interval '13 <unit>')", "(<time> - interval '1 <unit>')", "(<time>::date + qty)",
			"(<time> + qty * interval '1 <unit>')", "least(<time>, <time>)", "case when <bool> then <time> else <time> end",
		},
	},
	"<bool>": {
		{"paid", "true", "(qty is null)"},
		{
			"(<exact> < <exact>)", "(<exact> in (<exact>, 2, <exact>))", "(<time> >= <time>)", "(<text> < <text>)", "(<text> like '%0_')",
			"(<bool> and <bool>)", "(<bool> or <bool>)", "(not <bool>)", "(<bool> = <bool>)", "(<bool> is null)", "(<exact> is distinct from <exact>)",
			"(<exact> not in (select amount * 0.1 from paid_orders))",
		},
	},
	"<window>": {{
		"", "order by status desc", "order by qty", "partition by store_id", "partition by store_id order by id desc",
		"partition by status", "partition by id % 2", "partition by store_id, status", "order by store_id desc, qty",
	}},
	"<unit>": {{"year", "quarter", "month", "week", "day", "hour", "minute", "second"}},
}

var (
	symbol  = regexp.MustCompile(`<[a-z]+>`)
	queries = []string{
		"select <time>, sum(<exact>), rank() over (order by count(*) desc), sum(id) / sum(sum(id)) over (partition by count(*)) from orders group by 1 order by 1",
		"select k, count(*), max(v) from (select <text> k, <time> v from orders union all select <text>, <time> from orders where <bool>) t group by k order by k",
		"select <exact>, <float>, <text>, <time>, <bool> from orders order by id",
		"select sum(<exact>), avg(<exact>), min(<time>), max(<text>), count(distinct <bool>) from orders",
		"select <time>, coalesce(sum(<exact>) filter (where <bool>), sum(qty * <exact>)) from orders group by 1 order by 1",
		"select sum(<exact>) from orders union all select <exact> from orders union all select null order by 1",
		"select sum(<exact>) over (partition by <bool> order by id), lag(<exact>, 1, <exact>) over (order by id) from orders order by id",
		"select sum(id) over (<window>), sum(id) over (<window>), sum(id) over (<window>), min(<exact>) over (<window>), rank() over (<window>) from orders order by id",
	}
)

func expand(r *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(s string) string {
		forms := grammar[s][1]
		if depth == 0 || forms == nil || r.IntN(4) == 0 {
			forms = grammar[s][0]
		}
		return expand(r, forms[r.IntN(len(forms))], depth-1)
	})
}

func sameRows(a, b *table.Table) bool {
	if len(a.Rows) != len(b.Rows) {
		return false
	}
	for i, row := range a.Rows {
		for j, cell := range row {
			x, isFloat := cell.(float64)
			y, alsoFloat := b.Rows[i][j].(float64)
			if isFloat && alsoFloat && math.Abs(x-y) <= 1e-12*math.Abs(x) {
				b.Rows[i][j] = x
			}
		}
	}
	return render(a) == render(b)
}

// Every engine is compared with DuckDB. It may refuse a few queries by name.
func TestRandomQueriesAgree(t *testing.T) {
	duck := withFixture(t, testdb.DuckDB(t))
	testdb.All(t, func(t *testing.T, e testdb.Engine) {
		if e.Name == "duckdb" {
			return
		}
		door := fixtureOn(t, e)
		r := rand.New(rand.NewPCG(1, 2))
		total := 600
		if e.Slow {
			total = 80
		}
		compared, correlated := 0, 0
		for i := range total {
			sql := expand(r, queries[i%len(queries)], 3)
			request := request(t, sql)
			a, errA := door.Run(t.Context(), request)
			b, errB := duck.Run(t.Context(), request)
			switch {
			case fault.Is(errA, fault.Unsupported) && strings.Contains(errA.Error(), "correlated subquery"):
				correlated++
			case fault.Is(errA, fault.TypeMismatch) && fault.Is(errB, fault.TypeMismatch), fault.Is(errA, fault.Unsupported) && errB == nil:
			case errA != nil || errB != nil:
				t.Errorf("%s\n%s: %v\nduckdb: %v", sql, e.Name, errA, errB)
			case !sameRows(a.Table, b.Table):
				t.Errorf("%s\n%s\ngives\n%s\n%s\ngives\n%s", sql, a.SQL, render(a.Table), b.SQL, render(b.Table))
			default:
				compared++
			}
		}
		if compared < (total-correlated)*9/10 || correlated > total/5 {
			t.Errorf("only %d of %d queries were compared", compared, total)
		}
	})
}

// FuzzDoor checks that any text is refused with a reason or printed as SQL that the engine can bind.
func FuzzDoor(f *testing.F) {
	for _, c := range cases(f) {
		f.Add(c.sql)
	}
	door := withFixture(f, testdb.DuckDB(f))
	blank := request(f, "select 1")
	f.Fuzz(func(t *testing.T, sql string) {
		r := blank
		var err error
		if r.Select, err = parse.Query(sql); err != nil {
			return
		}
		if _, err = door.Run(t.Context(), r); err == nil {
			_, err = door.Review(t.Context(), r)
		}
		if err == nil {
			return
		}
		for _, bug := range []string{"internal error", "expected types", "no way to compute", "Parser Error", "Binder Error", "Catalog Error", "INTERNAL"} {
			if strings.Contains(err.Error(), bug) && !strings.Contains(sql, bug) {
				printed, _ := door.Print(t.Context(), r)
				t.Errorf("%s\n%s\n%v", sql, printed, err)
			}
		}
	})
}
