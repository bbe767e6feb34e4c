package demo

import (
	"maps"
	"strings"
	"testing"
	"time"
)

func csvByTable(t *testing.T, last time.Time) map[string]string {
	t.Helper()
	sheets, err := generate(t.Context(), last)
	if err != nil {
		t.Fatal(err)
	}
	tables := map[string]string{}
	for _, s := range sheets {
		tables[s.table] = string(s.bytes())
	}
	return tables
}

func TestGenerateIsDeterministic(t *testing.T) {
	if !maps.Equal(csvByTable(t, casesDay), csvByTable(t, casesDay)) {
		t.Error("two runs differ")
	}
}

func TestHistoryStaysPut(t *testing.T) {
	for _, c := range []struct {
		later   time.Time
		settled string // rows dated before this must not change
	}{
		{casesDay.AddDate(0, 0, 10), "2026-03-01"},
		{casesDay.AddDate(1, 0, 0), "2025-11-01"}, // the planted movements have moved on
	} {
		before, after := csvByTable(t, casesDay), csvByTable(t, c.later)
		settledID := strings.ReplaceAll(c.settled, "-", "")
		for table, limit := range map[string]string{
			"orders": settledID, "order_items": settledID, "inventory_snapshots": c.settled, "refunds": "20251015",
			"customers": "~", "products": "~", "stores": "~", "sales_targets": "~",
		} {
			var settled strings.Builder
			for row := range strings.Lines(before[table]) {
				if row < limit {
					settled.WriteString(row)
				}
			}
			if settled.Len() == 0 || !strings.HasPrefix(after[table], settled.String()) {
				t.Errorf("%s has changed by %s", table, date(c.later))
			}
		}
	}
}

const (
	salesJoin  = "orders o JOIN order_items i USING (order_id) JOIN products p USING (product_id) JOIN stores s USING (store_id)"
	refundJoin = "refunds r JOIN order_items i USING (item_id) JOIN orders o USING (order_id) JOIN products p USING (product_id)"
)

func TestDataIsConsistent(t *testing.T) {
	for _, last := range []time.Time{firstDay, time.Date(2025, 3, 31, 0, 0, 0, 0, time.UTC), casesDay} {
		db, end := newDuckDB(t, last), "DATE '"+date(last.Add(oneDay))+"'"
		for _, wrong := range []string{
			"orders ANTI JOIN customers USING (customer_id) WHERE customer_id IS NOT NULL",
			"orders ANTI JOIN stores USING (store_id)",
			"orders ANTI JOIN order_items USING (order_id)",
			"order_items ANTI JOIN orders USING (order_id)",
			"order_items ANTI JOIN products USING (product_id)",
			"refunds ANTI JOIN order_items USING (item_id)",
			"inventory_snapshots ANTI JOIN products USING (product_id)",
			"inventory_snapshots ANTI JOIN warehouses USING (warehouse_id)",
			"(SELECT region FROM stores UNION SELECT region FROM warehouses UNION SELECT region FROM sales_targets) ANTI JOIN regions USING (region)",

			"orders JOIN customers USING (customer_id) WHERE order_time < signup_time",
			"orders WHERE (pay_method IS NULL) <> (status IN (10, 90))",
			"orders WHERE (shipping_fee IS NULL) <> (channel = 'POS') OR customer_id IS NULL AND channel <> 'POS'",
			salesJoin + " WHERE order_time < greatest(launch_date, open_date) OR order_time::date > close_date",
			"order_items WHERE amount <> quantity * unit_price - coalesce(discount_amount, 0) OR amount <= 0",
			"order_items GROUP BY order_id, product_id HAVING count(*) > 1",
			refundJoin + " WHERE refund_time <= order_time OR o.status NOT IN (30, 40)",
			refundJoin + " WHERE r.status <> 3 GROUP BY item_id, i.quantity, i.amount HAVING sum(r.quantity) > i.quantity OR sum(r.amount) > i.amount",
			"customers WHERE phone IS NOT NULL GROUP BY phone HAVING count(*) > 1",
			"inventory_snapshots WHERE snapshot_date <> last_day(snapshot_date) AND snapshot_date < date_trunc('month', " + end + " - 1)",

			"orders HAVING max(order_time)::date <> " + end + " - 1",
			"inventory_snapshots HAVING max(snapshot_date) <> " + end + " - 1",
			"sales_targets HAVING max(target_month) <> date_trunc('month', " + end + ")",
			"refunds WHERE refund_time >= " + end,
			"customers WHERE signup_time >= " + end,
			"stores WHERE greatest(open_date, close_date) >= " + end,
		} {
			if n := value[int](t, db, "SELECT count(*) FROM (SELECT 1 FROM "+wrong+")"); n > 0 {
				t.Errorf("to %s: %d rows in %s", date(last), n, wrong)
			}
		}
	}
}

func TestDataHasItsFeatures(t *testing.T) {
	db := newDuckDB(t, casesDay)
	for _, claim := range []string{
		"count(*) / count(DISTINCT order_time::date) BETWEEN 72 AND 78 FROM orders",
		"count(*) FILTER (year(order_time) = 2025) / count(*) FILTER (year(order_time) = 2024) BETWEEN 1.1 AND 1.3 FROM orders",
		"mode(order_time::date) = '2025-11-11' FROM orders",
		"count(DISTINCT status) = 5 AND count(DISTINCT channel) = 6 AND count(customer_id) < count(*) FROM orders",
		"count(DISTINCT order_time) = 27 FROM orders WHERE order_time = date_trunc('month', order_time)",
		"count(*) > 20 FROM orders WHERE order_time + INTERVAL 1 SECOND = last_day(order_time) + 1",
		"greatest(count(phone), count(industry), count(city)) < count(*) FROM customers",
		"count(*) > 1000 FROM customers ANTI JOIN orders USING (customer_id)",
		"count(brand) < count(*) FROM products",
		"count(*) = 3 FROM products ANTI JOIN order_items USING (product_id)",
		"count(discount_amount) BETWEEN 1 AND count(*) - 1 FROM order_items",
		"count(DISTINCT status) = 3 AND count(reason) < count(*) AND count(DISTINCT item_id) < count(*) FROM refunds",
		"count(DISTINCT snapshot_date) = 26 + 17 FROM inventory_snapshots",
		`avg((sales >= target_amount)::int) BETWEEN 0.3 AND 0.7 FROM sales_targets JOIN (
			SELECT date_trunc('month', order_time) AS target_month, region, sum(amount) AS sales
			FROM ` + salesJoin + ` WHERE status IN (20, 30, 40) GROUP BY ALL) USING (target_month, region)`,
	} {
		if !value[bool](t, db, "SELECT "+claim) {
			t.Errorf("false: %s", claim)
		}
	}
}

func TestFestivalFollowsTheLunarYear(t *testing.T) {
	var got []string
	for day := range days(firstDay, casesDay) {
		if isFestival(day) && !isFestival(day.Add(-oneDay)) {
			got = append(got, date(day))
		}
	}
	if eves := "2024-02-09 2025-01-28 2026-02-16"; strings.Join(got, " ") != eves {
		t.Errorf("got %v, want %s", got, eves)
	}
}

func TestPlantedMovementsFollowTheLastDay(t *testing.T) {
	r := readRetailer()
	for _, c := range []struct {
		last             time.Time
		stockout, defect string
	}{
		{casesDay, "2026-02-01", "2025-11-01"},
		{time.Date(2025, 8, 31, 0, 0, 0, 0, time.UTC), "2025-08-01", "2025-05-01"},
	} {
		db := newDuckDB(t, c.last)
		var month time.Time
		var region, category string
		err := db.QueryRow(`SELECT date_trunc('month', order_time), region, category FROM `+salesJoin+`
			WHERE order_time < date_trunc('month', ?::date + 1) GROUP BY 1, 2, 3
			ORDER BY count(*) / avg(count(*)) OVER (PARTITION BY region, category) LIMIT 1`, date(c.last)).Scan(&month, &region, &category)
		if err != nil || date(month) != c.stockout || region != r.Stockout.Region || category != r.Stockout.Category {
			t.Errorf("to %s: the deepest dip is %s %s in %s (%v)", date(c.last), region, category, date(month), err)
		}
		empty := value[string](t, db, `SELECT concat_ws(' ', min(snapshot_date), max(snapshot_date)) FROM (
			SELECT snapshot_date FROM inventory_snapshots JOIN warehouses USING (warehouse_id) JOIN products USING (product_id)
			WHERE region = ? AND category = ? GROUP BY 1 HAVING sum(quantity) = 0)`, region, category)
		if want := date(month.Add(-oneDay)) + " " + date(month.AddDate(0, 1, -1)); empty != want {
			t.Errorf("to %s: no stock from and to %s, want %s", date(c.last), empty, want)
		}

		surge := value[string](t, db, `SELECT concat_ws(' ', date_trunc('month', order_time)::date, brand, reason) FROM `+refundJoin+`
			GROUP BY date_trunc('month', order_time), brand, reason
			ORDER BY count(*) DESC LIMIT 1`)
		if want := c.defect + " " + r.Defect.Brand + " " + r.Defect.Reason; surge != want {
			t.Errorf("to %s: refunds surge for %s, want %s", date(c.last), surge, want)
		}
	}
}
