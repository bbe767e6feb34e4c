package testdb

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
)

var (
	_ = add(Engine{Name: "mysql", Empty: MySQL, scheme: "mysql://", exec: execMySQL, load: loadMySQL})
	_ = add(Engine{Name: "mariadb", Empty: MariaDB, scheme: "mysql://", exec: execMySQL, load: loadMySQL})
)

// MySQL is like [Postgres] for the server that WENSHU_TEST_MYSQL names.
func MySQL(t testing.TB) string {
	t.Helper()
	return createMySQL(t, server(t, "WENSHU_TEST_MYSQL", "MySQL"), "utf8mb4_0900_bin")
}

// MariaDB is like [Postgres] for the server that WENSHU_TEST_MARIADB names.
func MariaDB(t testing.TB) string {
	t.Helper()
	return createMySQL(t, server(t, "WENSHU_TEST_MARIADB", "MariaDB"), "utf8mb4_nopad_bin")
}

func createMySQL(t testing.TB, server, collation string) string {
	t.Helper()
	u, err := url.Parse(server)
	if err != nil {
		t.Fatal("the server's address is not a URL")
	}
	name := "wenshu_test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name+" CHARACTER SET utf8mb4 COLLATE "+collation)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name) })
	u.Path = "/" + name
	return u.String()
}

// execMySQL reads times in UTC and a backslash as itself, and takes zero dates.
func execMySQL(address, script string) error {
	u, err := url.Parse(address)
	if err != nil {
		return err
	}
	config := mysql.NewConfig()
	config.Net, config.Addr, config.User, config.DBName = "tcp", u.Host, u.User.Username(), strings.TrimPrefix(u.Path, "/")
	config.Passwd, _ = u.User.Password()
	config.MultiStatements = true
	config.Params = map[string]string{"sql_mode": "'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES'", "time_zone": "'+00:00'"}
	db, err := sql.Open("mysql", config.FormatDSN())
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(script)
	return err
}

var mysqlTypes = map[string]string{
	"BOOLEAN": "BIT(1)", "VARCHAR": "VARCHAR(255)", "UUID": "CHAR(36)", "JSON": "BLOB", "TIMESTAMP": "DATETIME(6)", instantType: "TIMESTAMP(6)",
}

func loadMySQL(t testing.TB, url string, tables []dumped) {
	t.Helper()
	for _, table := range tables { // a packet holds one table
		if table.Schema == "main" {
			Exec(t, url, script([]dumped{table}, mysqlTypes, func(_ dumpedColumn, value string) string { return quoted(value, "'") })+
				"ANALYZE TABLE "+quoted(table.Name, "`"))
		}
	}
}
