package query

import (
	"strings"
	"testing"

	"wenshu/internal/source"
	"wenshu/internal/testdb"
)

func TestMySQLValues(t *testing.T) {
	for _, name := range []string{"mysql", "mariadb"} {
		t.Run(name, func(t *testing.T) {
			url := backtickEngines[name](t)
			testdb.Exec(t, url, `
				CREATE TABLE 客户 (姓名 varchar(9), 城市 varchar(9) CHARACTER SET utf8mb4, 编码 varchar(9) COLLATE utf8mb4_bin) CHARACTER SET gbk;
				INSERT INTO 客户 VALUES ('张縗', '北京😀', 'a'), ('Ann', 'x', 'B');
				CREATE TABLE t (big bigint unsigned, small int unsigned, flag boolean, y year, d date, wall datetime, seen timestamp NULL, KEY (seen), KEY (d));
				INSERT INTO t VALUES (18446744073709551615, 0, 2, 2026, '0000-00-00', '0000-00-00 00:00:00', NULL),
				  (1, 1, 0, NULL, '2026-01-31', '2026-01-31 08:00:00', '2026-01-31 16:00:00');
				INSERT INTO t (d, seen) WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 200) SELECT '2020-01-01', '2020-01-01' FROM r;
				ANALYZE TABLE t`)
			door := open(t, url, source.Options{Zone: zone(t, "Asia/Shanghai")})
			expect(t, door, map[string]string{
				"select 姓名, length(姓名), 姓名 || 城市 from 客户 where 姓名 = '张縗' and 城市 like '%😀'":                               "text|int|text\n张縗|2|张縗北京😀",
				"select 姓名 = 'ann', 姓名 like 'a%', 姓名 ilike 'a%', strpos(姓名, 'a'), 姓名 ~ '^a' from 客户 where 城市 = 'x'":      "bool|bool|bool|int|bool\ntrue|false|true|0|false",
				"select concat(编码, length(编码), 姓名), 编码 like 编码, 编码 = length(编码)::text from 客户 where 编码 = 'B'":            "text|bool|bool\nB1Ann|true|false",
				"select big, big - 1, -big, small - 1, small * -2 + -1, flag, y from t where big = 18446744073709551615": "int|int|int|int|int|int|int\n18446744073709551615|18446744073709551614|-18446744073709551615|-1|-1|2|2026",
				"select sum(big), row_number() over () - 2, rank() over (order by sum(big)) * -1 from t":                 "int|int|int\n18446744073709551616|-1|-1",
				"select d, wall, d + 1, date_trunc('month', wall), d - date '2026-01-01' from t where flag = 2":          "date|timestamp|date|timestamp|int\nNULL|NULL|NULL|NULL|NULL",
				"select min(d), min(wall), min(seen), count(*) filter (where d < '2000-01-01') from t":                   "date|timestamp|timestamp|int\n2020-01-01|2026-01-31 08:00:00|2020-01-01 08:00:00|1",
				"select 姓名::int from 客户":                          "!could not run",
				"select '18446744073709551615'::text::float::int": "!could not run",
				"select (big + 0)::decimal(5, 0) from t":          "!could not run",
			})
			for _, filter := range []string{"seen >= date '2026-02-01'", "d >= date '2026-01-01'"} {
				result := mustRun(t, door, "select big from t where "+filter)
				plan, err := door.sources["db"].Native(t.Context(), "EXPLAIN FORMAT=JSON "+result.SQL)
				if err != nil || len(result.Rows) != 1 || !strings.Contains(render(plan), "range") {
					t.Errorf("%s\n%v %v", result.SQL, plan, err)
				}
			}
		})
	}
}
