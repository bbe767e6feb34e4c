package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"wenshu/internal/app/apptest"
	"wenshu/internal/testdb"
)

// onDatabase returns a project with a model, on a database that is already filled.
func onDatabase(t *testing.T, url, model string) *apptest.Project {
	p := shop(t)
	p.Vars["SHOP_URL"] = url
	p.Write(apptest.Model, model)
	return p
}

func TestWideNumbersKeepEveryDigit(t *testing.T) {
	wide := []string{"9007199254740993", "18446744073709551615", "1234567890123456789012345678.9012345678"}
	testdb.All(t, func(t *testing.T, e testdb.Engine) {
		if e.Name == "sqlite" {
			t.Skip("it holds 15 digits, or a signed integer of 64 bits")
		}
		p := onDatabase(t, e.With(t, func(t testing.TB, url string) {
			testdb.Exec(t, url, "CREATE TABLE t (a bigint, b numeric(20, 0), c numeric(38, 10)); INSERT INTO t VALUES ("+strings.Join(wide, ", ")+")")
		}), "tables: {t: {}}\nmetrics: {alpha: {table: t, sql: max(a)}, beta: {table: t, sql: sum(b)}, gamma: {table: t, sql: sum(c)}}")
		for _, rows := range [][][]any{query(t, p, "select a, b, c from t where a = "+wide[0]).Rows, ask(t, p, "alpha, beta and gamma").Rows} {
			if fmt.Sprintf("%q", rows) != fmt.Sprintf("[%q]", wide) {
				t.Errorf("got %q", rows)
			}
		}
		holds(t, p.State("SELECT answer FROM turns WHERE question LIKE 'alpha%'"), wide...)
		holds(t, strings.ReplaceAll(run(t, p, "", "sql", "select a, b, c from t").out, ",", ""), wide...)
	})
}

func TestGBKTables(t *testing.T) {
	for name, empty := range map[string]func(testing.TB) string{"mysql": testdb.MySQL, "mariadb": testdb.MariaDB} {
		t.Run(name, func(t *testing.T) {
			url := empty(t)
			// In GBK the second byte of 縗 is a backslash.
			testdb.Exec(t, url, `CREATE TABLE 门店 (编号 varchar(9) PRIMARY KEY, 店名 varchar(9), 等级 char(1)) CHARACTER SET gbk;
				INSERT INTO 门店 VALUES ('甲', '张縗店', '一'), ('乙', '镕基店', '二');
				CREATE TABLE 销售 (门店号 varchar(9), 备注 varchar(9), 金额 integer, 状态 char(1) CHARACTER SET latin1 DEFAULT 'A');
				INSERT INTO 销售 (门店号, 备注, 金额) VALUES ('甲', '😀', 1), ('甲', '𠮷', 2), ('乙', '😀', 4), ('😀', '😀', 8)`)
			p := onDatabase(t, url, `
tables: {门店: {key: 编号}, 销售: {joins: {门店: 门店号}}}
dimensions:
  店铺: {sql: 门店.店名, entity: true}
  等级: {sql: 门店.等级, labels: {一: 旗舰⭐, 二: 普通}}
  备注: {sql: 销售.备注}
  状态: {sql: 销售.状态, labels: {A: 已完成}}
metrics: {销售额: {table: 销售, sql: sum(金额)}}`)
			for question, want := range map[string]string{
				"张縗店的销售额": "[[3]]", "镕基店各备注的销售额": "[[😀 4]]", "各等级的销售额": "[[<nil> 8] [普通 4] [旗舰⭐ 3]]", "各状态的销售额": "[[已完成 15]]",
			} {
				if a := ask(t, p, question); fmt.Sprint(a.Rows) != want {
					t.Errorf("%s: %v %s", question, a.Rows, a.Text)
				}
			}
			holds(t, run(t, p, "", "sql", "select * from 门店").out, "店名", "张縗店")
			// Text that GBK lacks matches nothing, not even a question mark.
			for sql, want := range map[string]string{
				"select count(*) from 门店 where 店名 = '😀'":                 "[[0]]",
				"select count(*) from 门店 where 店名 in ('😀', '张縗店')":       "[[1]]",
				"select count(*) from 门店 where 店名 not in ('😀', '張')":     "[[2]]",
				"select count(*) from 门店 where 店名 <> '𠮷'":                "[[2]]",
				"select coalesce(店名, '😀') || '😀' from 门店 where 编号 = '甲'": "[[张縗店😀]]",
			} {
				if a := query(t, p, sql); fmt.Sprint(a.Rows) != want {
					t.Errorf("%s: %v %s", sql, a.Rows, a.Text)
				}
			}
		})
	}
}

func TestQuotesInAttributesAndTableNames(t *testing.T) {
	owners := []string{`o'`, `o\`, `o\'`, `o''`, `o\\`, `o"`, "o`", "o%", "o_", "o=,"}
	testdb.All(t, func(t *testing.T, e testdb.Engine) {
		name := "a'\"`\\b"
		if e.Name == "clickhouse" { // its loader quotes no backslash
			name = "a'\"`b"
		}
		inSQL := `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		p := onDatabase(t, e.With(t, func(t testing.TB, url string) {
			var rows []string
			for i, owner := range owners {
				rows = append(rows, fmt.Sprintf("('%s', %d)", strings.ReplaceAll(owner, "'", "''"), i))
			}
			testdb.Exec(t, url, "CREATE TABLE "+inSQL+" (owner text, n integer); INSERT INTO "+inSQL+" VALUES "+strings.Join(rows, ", "))
		}), fmt.Sprintf("tables: {t: {table: %q}}\nmetrics: {total: {table: t, sql: sum(n)}}", name))
		p.Edit("wenshu.yaml", "calendar:", "roles: {own: {skills: sales, rows: {t: owner = user.login}}}\ncalendar:")
		for i, owner := range owners {
			if a := query(t, p, "select n from "+inSQL, "--role=own", "--attr=login="+owner); fmt.Sprint(a.Rows) != fmt.Sprintf("[[%d]]", i) {
				t.Errorf("%s: %v %s", owner, a.Rows, a.Text)
			}
		}
		if a := ask(t, p, "--role=own", `--attr=login=o\'`, "total"); fmt.Sprint(a.Rows) != "[[2]]" {
			t.Errorf("%v %s", a.Rows, a.Text)
		}
		if a := query(t, p, "select n from "+inSQL, "--role=own"); a.Status != "denied" {
			t.Errorf("with no attribute: %v %s", a.Rows, a.Text)
		}
	})
}
