package query

import (
	"fmt"
	"strings"
	"testing"

	"wenshu/internal/source"
	"wenshu/internal/sql/check"
	"wenshu/internal/testdb"
)

// One order of 100 has three items and two payments. Only orders and items declare a key.
const reviewed = `
CREATE TABLE shops (id integer, city text, opened timestamp);
INSERT INTO shops VALUES (1, 'Shanghai', '2026-01-31 00:00:00'), (2, 'Shenzhen', '2026-01-31 00:00:00');
CREATE TABLE orders (id integer PRIMARY KEY, shop integer, total integer, placed timestamp, paid timestamptz, noted text);
INSERT INTO orders VALUES (1, 1, 100, '2026-01-31 09:00:00', '2026-01-31 09:00:00+08', '2026-01-31 09:00'), (2, 1, 5, NULL, NULL, NULL);
CREATE TABLE items (o integer, line integer, qty integer, PRIMARY KEY (o, line));
INSERT INTO items VALUES (1, 1, 1), (1, 2, 1), (1, 3, 2);
CREATE TABLE payments (o integer, amount integer);
INSERT INTO payments VALUES (1, 60), (1, 40);
CREATE TABLE codes AS SELECT 'c' || n AS code FROM generate_series(1, 1001) s(n)`

// summary spells findings as their kinds, with ! if definite, and their candidates.
func summary(findings []check.Finding) string {
	var words []string
	for _, f := range findings {
		word := string(f.Kind)
		if f.Definite {
			word += "!"
		}
		words = append(append(words, word), f.Candidates...)
	}
	return strings.Join(words, " ")
}

func TestReview(t *testing.T) {
	const joined = " from orders join items on items.o = orders.id"
	chain := []string{"with t0 as (select id from orders)"}
	for i := range 30 {
		chain = append(chain, fmt.Sprintf("t%d as (select a.id from t%d a join t%[2]d b on a.id < b.id)", i+1, i))
	}
	cases := map[string][]string{
		"": {
			"select sum(qty), sum(qty * total), max(total), count(orders.id), sum(distinct total), sum(total > 9)" + joined,
			"select sum(total)" + joined + " and line = 1",
			"select o, avg(total)" + joined + " group by o",
			"select line, sum(total)" + joined + " group by line",
			"select city, sum(total) from orders join shops on shops.id = shop group by city",
			"select sum(total) from orders where exists (select 1 from items where o = id)",
			"select sum(total), sum(n) from orders left join (select o, sum(qty) n from items group by o) i on o = id",
			"select sum(total) from orders join (select distinct o from payments) p on o = id",
			"select sum(total) from orders join (select o, row_number() over (partition by o order by amount) n from payments) p on o = id and n = 1",
			"select sum(total / t) from orders, (select sum(total) t from orders) a",
			"select (select sum(qty) from items join shops on shops.id = orders.shop where o = orders.id) from orders",
			"select 1 from orders, items, shops where o = orders.id and shop = shops.id",
			"select d, sum(total) from generate_series('2026-01-01', '2026-01-31') d left join orders on placed::date = d group by d order by d",
			"select 1 from shops cross join generate_series(1, 12) m",
			"select 1 from shops cross join (select distinct line from items) l",
			"select 1 from orders, shops where shops.id = 1",
			"select 1 from shops where city = 'Shanghai' or city <> '' or lower(city) = 'shenzhen' or city like 'x%'",
			"select 1 from codes where code = 'c0'",
			"select 1 from orders where placed < '2026-01-31' or placed::date <= '2026-01-31' or placed <= '2026-01-31 08:00'",
			"select 1 from shops where opened <= '2026-01-31'",
			"select placed::date, count(*) from orders group by 1 order by 2",
			"select id, placed, count(*)" + joined + " group by id",
		},
		"fan_out!": {
			"select shop, sum(total)" + joined + " group by shop",
			"select avg(total) from orders, payments where o = id and total > 1",
			"select sum(amount) from payments join items using (o)",
			"select sum(total) over ()" + joined,
			"with j as (select shop, total" + joined + ") select shop, sum(total) from j group by shop",
			"select sum(total) from orders join (select * from items) i on o = id",
		},
		"fan_out": {
			"select sum(total)" + joined + " where qty > 1",
			"select sum(case when qty = 2 then total end)" + joined,
			"select sum(total) from orders join (select o, qty from items group by o, qty) i on o = id",
			"select sum(total) from orders join (select o, rank() over (partition by o order by amount) n from payments) p on o = id and n = 1",
			strings.Join(chain, ", ") + " select sum(total) from orders join t30 using (id)",
		},
		"no_join_condition!":      {"select 1 from orders, shops", "select 1 from orders join items on o = o join payments p on p.o = id"},
		"unknown_value! Shanghai": {"select 1 from shops where 'hanghai' = city", "select 1 from (select city c from shops) s where c not in ('Shenzhen', 'Shanghai City')"},
		"unknown_value":           {"select sum(case when city = 'Lhasa' then 1 end) from shops"},
		"last_day!": {
			"select 1 from orders where placed between '2026-01-01' and '2026-01-31'",
			"select 1 from orders where date '2026-01-31' >= paid",
			"select 1 from orders where noted <= '2026-01-31'",
		},
		"no_order": {"select date_trunc('month', placed), sum(total) from orders group by 1", "select year(paid) y, count(*) from orders group by y"},
	}
	for _, url := range []func(testing.TB) string{testdb.DuckDB, testdb.Postgres} {
		url := url(t)
		testdb.Exec(t, url, reviewed)
		door := open(t, url, source.Options{Zone: zone(t, "Asia/Shanghai")})
		for want, queries := range cases {
			for _, sql := range queries {
				findings, err := door.Review(t.Context(), request(t, sql))
				if got := summary(findings); err != nil || got != want || strings.Contains(fmt.Sprint(findings), "%!") {
					t.Errorf("%.200s: got %q, want %q: %v %v", sql, got, want, findings, err)
				}
			}
		}
	}
}
