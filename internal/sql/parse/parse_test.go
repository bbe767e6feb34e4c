package parse

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

var positions = regexp.MustCompile(`"Pos":\d+`)

// shape spells a tree without its positions.
func shape(t *testing.T, tree any) string {
	t.Helper()
	b, err := json.Marshal(tree)
	if err != nil {
		t.Fatal(err)
	}
	return positions.ReplaceAllString(string(b), "")
}

func TestExpr(t *testing.T) {
	a, b := ast.Col("", "a"), ast.Col("", "b")
	lit := func(typ table.Type, v string) ast.Expr { return &ast.Literal{Type: typ, Value: v} }
	not := func(e ast.Expr) ast.Expr { return ast.Fn("not", e) }
	for sql, want := range map[string]ast.Expr{
		`订单.金额`:                             ast.Col("订单", "金额"),
		"`a b`.\"C\"\"d\"":                  ast.Col("a b", `C"d`),
		`order`:                             ast.Col("", "order"),
		`sum（金额（元））`:                        ast.Fn("sum", ast.Col("", "金额（元）")),
		`a ＞＝ ‘北京，上海’`:                      ast.Fn(">=", a, ast.Text("北京，上海")),
		"a /* ; */ + -- )\n b":              ast.Fn("+", a, b),
		`a>=-1`:                             ast.Fn(">=", a, ast.Int(-1)),
		`NULL`:                              ast.Null(),
		`true`:                              lit(table.Bool, "true"),
		`''`:                                ast.Text(""),
		`N'it''s \'`:                        ast.Text(`it's \`),
		`-2.50`:                             lit(table.Decimal, "-2.50"),
		`1.5e-3`:                            lit(table.Float, "0.0015"),
		`18446744073709551615`:              lit(table.Int, "18446744073709551615"),
		`-123456789012345678901234567890.5`: lit(table.Decimal, "-123456789012345678901234567890.5"),
		`current_date`:                      ast.Fn("current_date"),
		`"current_date" + a`:                ast.Fn("+", ast.Col("", "current_date"), a),
		`avg(sum(a))`:                       ast.Fn("avg", ast.Fn("sum", a)),
		`count(*) filter (where a)`:         &ast.Call{Name: "count", Filter: a},
		`a between 1 and b`:                 ast.And(ast.Fn(">=", a, ast.Int(1)), ast.Fn("<=", a, b)),
		`a not in (1, b)`:                   not(ast.Fn("in", a, ast.Int(1), b)),
		`a is not null`:                     not(ast.Fn("is null", a)),
		`a not like 'x%'`:                   not(ast.Fn("like", a, ast.Text("x%"))),
		`a !~ 'x'`:                          not(ast.Fn("regexp_like", a, ast.Text("x"))),
		`case a when 1 then b end`:          &ast.Case{Whens: []ast.When{{If: ast.Fn("=", a, ast.Int(1)), Then: b}}},
		`iif(a, 1, b)`:                      &ast.Case{Whens: []ast.When{{If: a, Then: ast.Int(1)}}, Else: b},
		`a::numeric`:                        &ast.Cast{Expr: a, To: table.Decimal},
		`a::numeric(18,3)`:                  &ast.Cast{Expr: a, To: table.Decimal, Precision: 18, Scale: 3},
		`cast(abs(a) as decimal(9, 2))`:     &ast.Cast{Expr: ast.Fn("abs", a), To: table.Decimal, Precision: 9, Scale: 2},
		`cast(a as varchar(7))`:             ast.Fn("left", &ast.Cast{Expr: a, To: table.Text}, ast.Int(7)),
		`extract(epoch from a - b)`:         ast.Fn("epoch", ast.Fn("-", a, b)),
		`extract(ISODOW from a)`:            ast.Fn("isodow", a),
		`a - interval '2 weeks'`:            ast.Fn("-", a, &ast.Interval{N: 14, Unit: "day"}),
		`a + interval 1 quarter`:            ast.Fn("+", a, &ast.Interval{N: 3, Unit: "month"}),
		`a + interval '5' second`:           ast.Fn("+", a, &ast.Interval{N: 5, Unit: "second"}),
		`a + interval (b) day`:              ast.Fn("+", a, ast.Fn("*", b, &ast.Interval{N: 1, Unit: "day"})),
		`strftime('%Y年%m', a)`:              ast.Fn("to_char", a, ast.Text(`YYYY"年"MM`)),
		`datediff(day, a, b)`:               ast.Fn("datediff", ast.Text("day"), a, b),
		`percentile_cont(.5) within group (order by a)`: ast.Fn("median", a),
		`sum(a) over (order by b desc rows 2 preceding)`: &ast.Call{Name: "sum", Args: []ast.Expr{a}, Over: &ast.Window{
			OrderBy: []ast.Order{{Expr: b, Desc: true}}, Frame: &ast.Frame{From: new(int64(-2)), To: new(int64(0))},
		}},
	} {
		got, err := Expr(sql)
		if err != nil {
			t.Errorf("%s: %v", sql, err)
		} else if shape(t, got) != shape(t, want) {
			t.Errorf("%s:\n got %s\nwant %s", sql, shape(t, got), shape(t, want))
		}
	}
}

func TestSimpleShapesAgreeWithDuckDB(t *testing.T) {
	for _, sql := range []string{`a`, `t . "B c"`, `SUM(t.a)`, `count(*)`, `count(distinct 客户)`, `a.x = b.y`, `CURRENT_TIMESTAMP`, `max(current_date)`} {
		fast, _ := scan(" " + sql)
		slow, err := Expr("(" + sql + ")")
		if got := simple(fast); err != nil || !reflect.DeepEqual(got, slow) {
			t.Errorf("%s: %s, but DuckDB gives %s, %v", sql, shape(t, got), shape(t, slow), err)
		}
	}
}

func TestExprIsOneExpression(t *testing.T) {
	for _, sql := range []string{
		``, `-- x`, `*`, `t.*`, `a, b`, `a,`, `a b`, `a as b`, `a from t`, `a) from (t`, `a; select 1`, `1 union select 2`,
		`distinct a`, `select 1`, `a where b`, `a order by 1`, `a limit 1`, "a\x00 or b", `sum(a) (b)`, `a +`, `10万`, `0x10`,
	} {
		if e, err := Expr(sql); err == nil || fault.Is(err, fault.Internal) {
			t.Errorf("%q: got %s, %v", sql, shape(t, e), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for sql, want := range map[string]string{
		`select 1; select 2`:                                 "one statement",
		`/* x */ delete from t`:                              "only SELECT",
		`with d as (delete from t returning *) select 1`:     "only SELECT",
		`select * from read_csv('x')`:                        "table function",
		`from generate_series(1, 2) with ordinality`:         "table function",
		`from generate_series(1)`:                            "a start, an end",
		`select 1 from t group by a with rollup`:             "GROUP BY ROLLUP",
		`select 1 from t group by cube (a, b, c, d, e)`:      "CUBE of over 4",
		`select a from t qualify a`:                          "QUALIFY",
		`select a from t using sample 1`:                     "SAMPLE",
		`select a from t group by cube (a), cube (b)`:        "a second ROLLUP",
		`select a from t group by all`:                       "GROUP BY ALL",
		`select 1 from t natural join u`:                     "NATURAL JOIN",
		`select 1 from t semi join u on true`:                "SEMI JOIN",
		`select 1 union by name select 2`:                    "UNION BY NAME",
		`with recursive a as (select 1 union from a) from a`: "RECURSIVE",
		`describe t`:                          "DESCRIBE",
		`select a > all (select 1)`:           "ALL",
		`select a similar to 'b'`:             "SIMILAR TO",
		`select try_cast(a as int)`:           "TRY_CAST",
		`select a::time`:                      "cast to TIME",
		`select a::money`:                     "cast to money",
		`select pg_catalog.abs(1)`:            "pg_catalog.abs",
		`select round(a, b := 1)`:             "named argument",
		`select a + interval '1.5 days'`:      "whole number",
		`select a + interval '1 day 2 hours'`: "one unit",
		`select 1 limit -1`:                   "0 or more",
		`select e'\n'`:                        "e'…'",
		`select $$a$$`:                        "unexpected character",
		`select 'a`:                           "never closed",
		"select '\xff'":                       "UTF-8",
		`select sum(a) over (order by a range 1 preceding)`: "ROWS",
	} {
		if _, err := Query(sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", sql, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(before, after string, n int) string {
		return "select " + strings.Repeat(before, n) + "a" + strings.Repeat(after, n)
	}
	for name, sql := range map[string]string{
		"length":      nest(" ", "", MaxBytes),
		"parentheses": nest("(", ")", 5000),
		"sum":         nest("a+", "", 500),
		"long sum":    nest("a+", "", 16000),
		"union":       nest("1 union select 1 except select ", "", 700),
		"between":     nest("(", " between 1 and 2)", 60),
		"simple case": nest("case ", " when 1 then t.end when 2 then 2 end", 60),
	} {
		if _, err := Query(sql); !fault.Is(err, fault.Unsupported) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := Query(nest("(with a as (select 1), b as (select 2) select ", ")", 40)); err != nil {
		t.Errorf("40 nested queries: %v", err)
	}
}

func TestPositions(t *testing.T) {
	const sql = "select /* 注释 */ 名称，`b` from 表 where 金额 >"
	q, err := Query(sql + " 1;")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := q.Where.(*ast.Call).Args[0].(*ast.Column).Pos, strings.Index(sql, "金额")+1; got != want {
		t.Errorf("column at %d, want %d", got, want)
	}
	_, err = Query(sql + " from")
	if got := fault.From(err); got.Code != fault.Syntax || got.Pos != len(sql)+2 {
		t.Errorf("%v at %d, want a syntax error at %d", got, got.Pos, len(sql)+2)
	}
}

func TestConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			name := strings.Repeat("x", i+1)
			for range 20 {
				if e, err := Expr("-" + name); err != nil || e.(*ast.Call).Args[0].(*ast.Column).Name != name {
					t.Errorf("-%s: %v, %v", name, e, err)
				}
			}
		})
	}
	group.Wait()
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"with a(x) as (select 1) select distinct t.*, -1.5 from s.t t left join a using (x) where b in (select 2) order by 1 desc limit 1",
		"case a when 1 then cast(b as decimal(9,2)) else sum(c) filter (where d) over (order by e rows 1 preceding) end",
		"strftime(‘%Y’, `a` + interval 1 day) /* c */ || 金额（元）",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		_, queryErr := Query(sql)
		_, exprErr := Expr(sql)
		for _, err := range []error{queryErr, exprErr} {
			if err != nil && (fault.Is(err, fault.Internal) || fault.From(err).Pos > len(sql)+1) {
				t.Errorf("%q: %v at %d", sql, err, fault.From(err).Pos)
			}
		}
	})
}

func BenchmarkExpr(b *testing.B) {
	for name, sql := range map[string]string{
		"column":    "orders.amount",
		"aggregate": "count(distinct orders.customer_id)",
		"general":   "sum(quantity * price) filter (where status in (20, 30))",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Expr(sql); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
