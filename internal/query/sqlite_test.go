package query

import (
	"strings"
	"testing"

	"wenshu/internal/source"
	"wenshu/internal/testdb"
)

// expect checks that each query gives its rendered rows, or fails with a message that has the text after "!".
func expect(t *testing.T, door *Door, outcomes map[string]string) {
	t.Helper()
	for sql, want := range outcomes {
		result, err := door.Run(t.Context(), request(t, sql))
		if part, fails := strings.CutPrefix(want, "!"); fails {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%s: got %v, want an error with %q", sql, err, part)
			}
		} else if err != nil {
			t.Errorf("%s: %v", sql, err)
		} else if got := render(result.Table); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", sql, got, want)
		}
	}
}

func TestSQLiteValues(t *testing.T) {
	url := testdb.SQLite(t)
	testdb.Exec(t, url, `
		CREATE TABLE t (ts datetime, d date, ymd date, price numeric, fee decimal(9, 2), flag bool, mixed integer, loose, big integer);
		CREATE INDEX by_time ON t (ts);
		INSERT INTO t VALUES
		  ('2026-01-31T16:00:00Z', '2026-02-01 00:00:00', 20260131, 0.1, 0.1 + 0.2, 'T', 7, 1, 9007199254740993),
		  ('2026-02-01', '2026-02-01', 20260201, 0.2, 1, 'F', '', 2.5, 9223372036854775807),
		  ('2026-01-31 23:59:59.500', NULL, NULL, 3, NULL, NULL, NULL, NULL, NULL);
		CREATE TABLE late (n integer, d date);
		WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 200) INSERT INTO late SELECT n, '2026-01-01' FROM r;
		INSERT INTO late VALUES ('n/a', '2026-02-30');
		CREATE VIEW totals AS SELECT count(*) AS n, upper("x") AS label FROM t;
		CREATE VIEW broken AS SELECT * FROM gone`)
	door := open(t, url, source.Options{Zone: zone(t, "Asia/Shanghai")})
	expect(t, door, map[string]string{
		"select ts, count(*), min(d) from t group by 1 order by 1":     "timestamp|int|date\n2026-01-31 23:59:59.5|1|NULL\n2026-02-01 00:00:00|2|2026-02-01",
		"select count(*) from t where ts >= date '2026-02-01'":         "int\n2",
		"select sum(price), sum(fee), sum(price * 3) = 9.9 from t":     "decimal|decimal|bool\n3.3|1.30|true",
		"select ymd, flag, mixed, loose, big from t where mixed = '7'": "int|text|text|float|int\n20260131|T|7|1|9007199254740993",
		"select sum(nullif(mixed, '')::int) from t":                    "int\n7",
		"select * from totals":                                         "int|text\n3|X",
		"select sum(big) from t":                                       "!more digits than SQLite holds",
		"select big / 100 from t":                                      "!more digits than SQLite holds",
		"select sum(n) from late":                                      "!'n/a' is not a number",
		"select avg(n) from late":                                      "!'n/a' is not a number",
		"select max(n) from late":                                      "!not of its type",
		"select max(d) from late":                                      "!'2026-02-30' is not a date",
		"select 1 from broken":                                         "!no table",
		"select 1 except all select 1":                                 "!EXCEPT ALL",
	})
	sql := mustRun(t, door, "select price from t where ts >= date '2026-02-01' and ts < date '2026-03-01'").SQL
	testdb.Exec(t, url, "INSERT INTO t (ts) VALUES ('1999-02-30'), ('2030-02-30')")
	if _, err := door.sources["db"].Native(t.Context(), sql); err != nil {
		t.Errorf("rows outside the range were read: %v", err)
	}
}
