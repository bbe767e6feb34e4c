package query

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/source"
	"wenshu/internal/sql/ast"
	"wenshu/internal/testdb"
)

// eachRemote runs test on the engines behind HTTP. A query costs more there, so each of these holds many values.
func eachRemote(t *testing.T, test func(t *testing.T, e testdb.Engine)) {
	testdb.All(t, func(t *testing.T, e testdb.Engine) {
		if slices.Contains([]string{"trino", "clickhouse"}, e.Name) {
			test(t, e)
		}
	})
}

func TestEscaperOnRemoteEngines(t *testing.T) {
	pieces := []string{"'", `\`, `"`, "`", "?", ";", "-- ", "#", "/*", "*/", "\n", "\r", "\t", " ", "%", "$$", "{a:String}", "x41", "N", "縗", "😀", "’"}
	eachRemote(t, func(t *testing.T, e testdb.Engine) {
		door, r := open(t, e.Empty(t), source.Options{Timeout: time.Minute}), rand.New(rand.NewPCG(7, 8))
		for range 4 {
			var texts []string
			request, inner := selecting(), &ast.Select{}
			for len(texts) < 50 {
				var text strings.Builder
				for range 1 + r.IntN(6) {
					text.WriteString(pieces[r.IntN(len(pieces))])
				}
				if s := text.String(); !slices.Contains(texts, s) {
					texts = append(texts, s)
					inner.Items = append(inner.Items, ast.Item{Expr: ast.Text(s), Alias: s})
					request.Select.Items = append(request.Select.Items, ast.Item{Expr: ast.Col(texts[0], s)})
				}
			}
			request.Select.From = &ast.Derived{Query: inner, Alias: texts[0]}
			got, err := door.Run(t.Context(), request)
			if err != nil || !slices.EqualFunc(got.Rows[0], texts, func(cell any, text string) bool { return cell == text }) {
				t.Errorf("%q: %v, %v", texts, got, err)
			}
		}
	})
}

// These are the places where the engines' own functions mean something else than the language's.
func TestRemoteEnginesAgreeAtTheEdges(t *testing.T) {
	eachRemote(t, func(t *testing.T, e testdb.Engine) {
		door, postgres := fixtureOn(t, e), withFixture(t, testdb.Postgres(t))
		for _, sql := range []string{
			`select replace(name, '', 'x'), replace(name, left(name, id - 1), '-'), split_part(region, '东', 3), trim(name, '上店'), ltrim('北京', '匀'),
				rtrim(name, region), right(name, -1), left(name, 0), substr(name, id - 1), substr(name, 0, 0), lpad(name, 5, '北京'), upper('é') from stores order by id`,
			`select regexp_replace('aB1ab', '(a)(b)', '\2$\1\\0\&7', 'i'), regexp_replace('abab', '(a)', '\11', 'g'), regexp_replace('ab', 'x*', '-'),
				'50%' like '50\%', 'a\b' like 'a\b' escape '!', 'A_' ilike 'aX_' escape 'X', 'ab' like 'a\b', 'a' not like 'a\%'`,
			`select count(distinct 1), count(distinct one), stddev_samp(qty) is null, median(qty) filter (where false), min(paid) filter (where false)
				from (select 1 as one, case when id = 1 then qty end as qty, paid from orders) t`,
			`select count(*) filter (where paid) over (order by id), sum(qty) filter (where paid) over (order by id rows between 2 preceding and 1 preceding),
				last_value(amount) over (order by id), first_value(qty) over (order by id desc), lag(status) over (order by id), lead(day) over (order by id) from orders order by id`,
			`select qty in (select qty from orders where id > 2), qty not in (select qty from orders where false), qty not in (select status from orders),
				amount in (100.1, 0.051), qty in (2.5, 3), (select qty from orders where false), exists (select 1 from stores where false) from orders order by id`,
			`select (select count(*) from orders where store_id = s.id), not exists (select 1 from orders where store_id = s.id) from stores s order by id`,
			`select count(*) - 5, -count(*), coalesce(count(*), -1), 18446744073709551616 + count(*), sum(fen) * 1000, round(1.005, 2), 1.255::decimal(5, 2), '1.255'::decimal(5, 2) from orders`,
			`select extract(month from age(date '2026-02-28', day)), extract(year from age(date '2020-03-01', at_time)), date_trunc('week', day - interval '70 years'),
				to_char(at_time - interval '70 years', 'YYYY DDD Day Mon'), to_timestamp(rate), date_trunc('second', at_time), at_time::text, (day::text)::date,
				(at_time::text)::timestamp, to_date('1960-1-5', 'YYYY-MM-DD'), (rate / 3)::text, to_char(day, 'ID') from orders order by id`,
			`select id, name from (select a.id, b.name from stores a join stores b on b.id = a.id + 1 left join orders o on o.store_id = a.id and o.id > b.id) t order by 1 offset 1`,
			`select -id as id, sum(qty) as qty, max(qty) as o from orders o where id > 1 and qty > 0 group by o.id order by max(o.qty)`,
		} {
			want := mustRun(t, postgres, sql)
			if got, err := door.Run(t.Context(), request(t, sql)); err != nil {
				t.Errorf("%s: %v", sql, err)
			} else if !sameRows(got.Table, want.Table) {
				t.Errorf("%s\ngives\n%s\nnot\n%s", got.SQL, render(got.Table), render(want.Table))
			}
		}
		// An engine may refuse these, but not give other rows.
		for _, item := range []string{
			"(select coalesce(sum(qty), 0) from orders where store_id = s.id)", "(select count(*) + 1 from orders where store_id = s.id)",
			"(select n from (select count(*) as n from orders where store_id = s.id) t)", "exists (select count(*) from orders where store_id = s.id)",
			"(select id from orders where store_id = s.id order by id desc limit 1)", "(select sum(amount) from orders where store_id < s.id)",
			"id in (select id from orders where store_id = s.id)", "exists (select 1 from stores where code = s.code or code is null and s.code is null)",
			"(select count(*) from stores where region is not distinct from s.region)", "(select 1 from orders where store_id = s.id and qty = 0)",
		} {
			sql := "select " + item + " from stores s order by id"
			got, err := door.Run(t.Context(), request(t, sql))
			if want := mustRun(t, postgres, sql); err == nil && !sameRows(got.Table, want.Table) || err != nil && !fault.Is(err, fault.Unsupported) {
				t.Errorf("%s: %v, %v", sql, got, err)
			}
		}
		expect(t, door, map[string]string{
			"select make_date(2026, 2, 28 + id) from stores":                     "!could not run",
			"select ('2026-02-3' || (id - id))::date from stores":                "!could not run",
			"select (select id from orders where store_id = s.id) from stores s": "!",
			"select huge * huge from kinds":                                      "!could not run",
			"select big * big * big from kinds":                                  "!could not run",
		})
	})
}
