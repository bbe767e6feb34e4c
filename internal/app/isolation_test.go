package app_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wenshu/examples"
	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/sql/policy"
	"wenshu/internal/testdb"
)

var manager = policy.User{Name: "ann", Roles: []string{"region_manager"}, Attrs: map[string]string{"region": "华东"}}

// secret stands in every hidden text. It is no number, so a cast fails on it.
const secret = "SECRET"

// region returns the rows of one region of the retail schema. Its keys start at
// base, its texts are digits after a prefix, and it has so many orders.
func region(name, prefix string, base, orders int) string {
	return strings.NewReplacer("$name", name, "$text", prefix, "$base", fmt.Sprint(base), "$orders", fmt.Sprint(orders)).Replace(`
		INSERT INTO regions VALUES ('$name', '$text1');
		INSERT INTO stores SELECT $base + i, '$text' || ($base + i), '$name', '$text2', '$text3', '$text' || i, date '2020-01-01', NULL FROM generate_series(1, 2) s(i);
		INSERT INTO warehouses VALUES ($base, '$text$base', '$name', '$text4');
		INSERT INTO sales_targets VALUES ('2026-02-01', '$name', 1000 + $base);
		INSERT INTO inventory_snapshots SELECT date '2026-02-28', $base, i, i + $orders FROM generate_series(1, 3) s(i);
		INSERT INTO orders SELECT $base + i, nullif(i % 5, 0), $base + 1 + i % 2, timestamp '2026-03-10 09:00:00' - (i * 4 + $orders) * interval '1 day',
		  20 + i % 3 * 10, 'POS', '$text' || i % 3, i % 4 FROM generate_series(1, $orders) s(i);
		INSERT INTO order_items SELECT $base + i, $base + 1 + i % $orders, 1 + i % 3, 1 + i % 4, 5, NULL, i * 2.5 + $base FROM generate_series(1, 2 * $orders) s(i);
		INSERT INTO refunds SELECT $base + i, $base + i * 3, timestamp '2026-02-20 10:00:00', 2, 1, i, '$text' || i FROM generate_series(1, 4) s(i);`)
}

// retailWith opens the retail example on the manager's rows, with the given phones and costs, and then a script.
func retailWith(t *testing.T, e testdb.Engine, phone, cost, script string) *apptest.Project {
	schema := regexp.MustCompile(` REFERENCES \w+|CREATE INDEX .*`).ReplaceAllString(examples.RetailSchema, "")
	return apptest.Retail(t, e.With(t, func(t testing.TB, url string) {
		testdb.Exec(t, url, schema+`
			INSERT INTO customers SELECT i, 'c' || i, '138`+phone+`000' || i, NULL, i, NULL, NULL, timestamp '2026-02-01 00:00:00' FROM generate_series(1, 4) s(i);
			INSERT INTO products SELECT i, 'p' || i, '数码', '手机', NULL, 5, `+cost+`, date '2020-01-01' FROM generate_series(1, 3) s(i);`+
			region("华东", "", 100, 12)+script)
	}))
}

var (
	// sources all have the columns k, a number, and v, a text that is digits in every permitted row.
	sources = []string{
		"(select order_id as k, pay_method as v from orders)",
		"(select store_id as k, store_type as v from stores)",
		"(select item_id as k, reason as v from refunds)",
		"(select warehouse_id as k, city as v from warehouses)",
		"(select target_amount as k, manager as v from sales_targets join regions using (region))",
		"(select s.quantity as k, w.city as v from inventory_snapshots s left join warehouses w on w.warehouse_id = s.warehouse_id)",
		"(select i.item_id as k, s.city as v from order_items i <join> orders o on o.order_id = i.order_id <join> stores s on o.store_id = s.store_id)",
		"(select i.amount as k, o.pay_method as v from orders o <join> order_items i on o.order_id = i.order_id and i.quantity > <n>)",
		"(select r.refund_id as k, o.pay_method as v from refunds r <join> order_items i on i.item_id = r.item_id <join> orders o on o.order_id = i.order_id where o.status >= 30)",
		"(select i.item_id as k, o.pay_method as v from order_items i <join> orders o on o.order_id = i.item_id and o.status = 20)",
		"(select i.item_id as k, o.pay_method as v from order_items i left join orders o on o.order_id = i.order_id and o.status = 20)",
		"(select o.order_id as k, right(c.phone, 2) as v from customers c <join> orders o on o.customer_id = c.customer_id where c.phone like '%*%')",
		"(select i.item_id as k, s.city as v from stores s <join> orders o on o.store_id = s.store_id <join> order_items i on o.order_id = i.order_id where o.shipping_fee > <n> and s.store_id <> <key>)",
		"(select max(order_id) as k, pay_method as v from orders group by pay_method)",
		"(select * from <source> a union all select * from <source> b)",
		"(select a.k, b.v from <source> a <join> <source> b on a.k = b.k)",
	}
	choices = map[string][]string{
		"<source>": sources,
		"<join>":   {"join", "left join", "left join", "right join"},
		"<n>":      {"0", "1", "2"},
		"<key>":    {"101", "103", "201", "203"},
		"<test>": {
			"k > <n>", "k <> <key>", "v is not null", "v = '" + secret + "1'", "cast(v as int) >= <n>", "cast(v as int) >= <n>",
			"case when k = <key> then cast(v as int) else 0 end >= 0", "k in (select k from <source> c where cast(v as int) > 0)",
			"k < (select max(k) from <source> c)", "(<test> or <test>)", "(<test> and <test>)",
		},
	}
	shapes = []string{
		"select * from <source> t where <test>",
		"select v, count(*), sum(k) from <source> t where <test> group by v",
		"select sum(cast(v as int)), max(k) / count(*) from <source> t",
		"select k, count(*) over () from <source> t",
		"with stores as <source>, regions as (select '华南' as region), s as (select 201 as store_id) select count(*) from orders, stores where <test>",
	}
	fixed = []string{
		"select * from products", "select unit_cost from products", "select * from customers where phone like '138_2%'",
		"select count(*) from orders where order_id = 201 and cast(pay_method as int) = 1",
		"select count(*) from orders where cast(channel as int) = 1",
		"select pay_method from orders group by 1 having cast(case when false then max(channel) else pay_method end as int) >= 0",
		"select * from (select cast(pay_method as int) as n, count(*) from orders group by pay_method) t where n >= 0",
		"select distinct on (store_id) order_id from orders where cast(pay_method as int) >= 0 order by store_id, order_id",
		"select store_id, sum(cast(pay_method as int)) from orders group by rollup (store_id)",
		"select s.store_name, count(*) from stores s join orders o on o.store_id = s.store_id group by s.store_id",
		"select count(*) from order_items where amount > 0.000000000000000000000000000000000001 and item_id = 201 or item_id = 0",
	}
	questions = []string{"上个月各门店销售额占比", "今年每月新客数", "上个月目标达成率", "上个月退货率", "各仓库的库存", "今年复购率"}
)

func expand(r *rand.Rand, text string) string {
	return regexp.MustCompile(`<[a-z]+>`).ReplaceAllStringFunc(text, func(symbol string) string {
		return expand(r, choices[symbol][r.IntN(len(choices[symbol]))])
	})
}

// outcomeOf spells the result of an answer, whatever the order of its rows.
func outcomeOf(a *app.Answer) string {
	var rows []string
	for _, row := range a.Rows {
		rows = append(rows, fmt.Sprint(row))
	}
	return fmt.Sprint(a.Status, a.Error, a.Columns, slices.Sorted(slices.Values(rows)))
}

// TestHiddenDataChangesNothing compares the manager's answers on two databases that differ only in what is
// hidden, and with an administrator's on a copy that holds only what is permitted.
func TestHiddenDataChangesNothing(t *testing.T) {
	testdb.All(t, func(t *testing.T, e testdb.Engine) {
		one := retailWith(t, e, "1111", "1", region("华南", secret, 200, 9)).Open()
		other := retailWith(t, e, "2222", "2", region("华北", "9", 300, 20)).Open()
		permitted := retailWith(t, e, "****", "0", "ALTER TABLE products DROP COLUMN unit_cost")
		permitted.Write("wenshu.yaml", "sources: {retail: {url: '${RETAIL_URL}'}}\ncalendar: {timezone: Asia/Shanghai, data_through: yesterday}")
		reference := permitted.Open()

		compare := func(text string, answer func(*app.App, policy.User) *app.Answer) (answered bool) {
			a, b, want := answer(one, manager), answer(other, manager), answer(reference, policy.Operator)
			if e.Slow { // which notes there are depends on how many of the checks' probes end in time
				a.Notes, b.Notes = nil, nil
			}
			if outcomeOf(a) != outcomeOf(want) {
				t.Errorf("%s\n%s\ngot  %s %s\nwant %s %s", text, a.SQL, outcomeOf(a), a.Text, outcomeOf(want), want.Text)
			}
			if told := func(a *app.Answer) string { return fmt.Sprint(outcomeOf(a), a.Text, a.Notes, a.SQL) }; told(a) != told(b) {
				t.Errorf("%s\ntells what is hidden:\n%s\n%s", text, told(a), told(b))
			}
			return a.Status == app.Answered
		}
		total, answered := 20, 0
		if e.Name == "postgres" || e.Name == "duckdb" {
			total = 150
		} else if e.Slow {
			total = 5
		}
		statements, r := slices.Clone(fixed), rand.New(rand.NewPCG(3, 4))
		for i := range total {
			statements = append(statements, expand(r, shapes[i%len(shapes)]))
		}
		for _, sql := range statements {
			if compare(sql, func(a *app.App, u policy.User) *app.Answer {
				return a.Run(t.Context(), app.Statement{User: u, SQL: sql})
			}) {
				answered++
			}
		}
		if answered < total*9/10 {
			t.Errorf("only %d of %d queries ran", answered, len(statements))
		}
		for _, region := range []string{`x' OR 'a' = 'a`, `\' OR 1 = 1 -- `, `华东\`, "0", "%"} {
			answer := one.Run(t.Context(), app.Statement{User: as("region_manager", "region="+region), SQL: "select count(*) from stores"})
			if told(answer) != "[[0]]" {
				t.Errorf("with the region %s: %s", region, told(answer))
			}
		}
		for _, question := range questions {
			if !compare(question, func(a *app.App, u policy.User) *app.Answer {
				return a.Ask(t.Context(), app.Request{User: u, Question: question, Now: apptest.Now})
			}) {
				t.Errorf("%s was not answered", question)
			}
		}
	})
}
