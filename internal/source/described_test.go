package source

import (
	"fmt"
	"testing"

	"wenshu/internal/testdb"
)

func TestDescribed(t *testing.T) {
	const keyed = `CREATE TABLE p (a integer, b integer, PRIMARY KEY (b, a)); CREATE TABLE q (id integer PRIMARY KEY);`
	const standard = keyed + `CREATE TABLE c (x integer, y integer, z integer REFERENCES q, FOREIGN KEY (y, x) REFERENCES p (b, a));`
	const comments = `COMMENT ON TABLE c IS '子表'; COMMENT ON COLUMN c.y IS 'it''s y';`
	const mysql = keyed + `CREATE TABLE c (x integer, y integer COMMENT 'it''s y', z integer,
		FOREIGN KEY (z) REFERENCES q (id), FOREIGN KEY (y, x) REFERENCES p (b, a)) COMMENT '子表'`
	const commented, keys = `"子表" ["" "it's y" ""] `, "map[p:[y x][b a] q:[z][id]]"
	cases := map[string]struct{ script, want string }{
		"postgres": {standard + comments, commented + keys},
		"duckdb":   {standard + comments, commented + keys},
		"mysql":    {mysql, commented + keys},
		"mariadb":  {mysql, commented + keys},
		"sqlite": {keyed + `CREATE TABLE c (x integer REFERENCES gone, y integer, z integer REFERENCES Q, FOREIGN KEY (Y, x) REFERENCES p (B, a))`,
			`"" ["" "" ""] ` + keys},
		"clickhouse": {`CREATE TABLE c (x Int32, y Int32 COMMENT 'it''s y', z Int32) ENGINE = Memory COMMENT '子表'`, commented + "map[]"},
		"trino":      {`CREATE TABLE c (x integer, y integer, z integer)`, `"" ["" "" ""] map[]`},
	}
	testdb.All(t, func(t *testing.T, e testdb.Engine) {
		url := e.Empty(t)
		testdb.Exec(t, url, cases[e.Name].script)
		db := open(t, url, Options{})
		described, err := db.Described(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		c, err := described.Table("", "c")
		if err != nil {
			t.Fatal(err)
		}
		var comments []string
		for _, column := range c.Columns {
			comments = append(comments, column.Comment)
		}
		keys := map[string]string{}
		for _, k := range c.ForeignKeys {
			keys[k.Name] += fmt.Sprintf("%v%v", k.Columns, k.Keys)
		}
		if got := fmt.Sprintf("%q %q %v", c.Comment, comments, keys); got != cases[e.Name].want {
			t.Errorf("got  %s\nwant %s", got, cases[e.Name].want)
		}
		plain, _ := db.Catalog(t.Context())
		if c, _ := plain.Table("", "c"); c.Comment != "" || c.Columns[1].Comment != "" || c.ForeignKeys != nil {
			t.Errorf("the catalog that queries share was changed: %+v", *c)
		}
	})
}
