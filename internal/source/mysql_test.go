package source

import (
	"context"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

const slowOnMySQL = "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 900) SELECT count(*) FROM r a, r b, r c, r d WHERE a.n + b.n + c.n + d.n < 0"

func eachMySQL(t *testing.T, test func(t *testing.T, url string)) {
	t.Helper()
	t.Run("mysql", func(t *testing.T) { test(t, testdb.MySQL(t)) })
	t.Run("mariadb", func(t *testing.T) { test(t, testdb.MariaDB(t)) })
}

func TestMySQLCannotWrite(t *testing.T) {
	eachMySQL(t, func(t *testing.T, url string) {
		testdb.Exec(t, url, `CREATE TABLE t (a integer); INSERT INTO t VALUES (1); CREATE TABLE plain (a integer) ENGINE MyISAM;
			CREATE FUNCTION wipe() RETURNS integer DETERMINISTIC BEGIN DELETE FROM t; RETURN 1; END`)
		db := open(t, url, Options{})
		for _, sql := range []string{
			"SET SESSION TRANSACTION READ WRITE", "DELETE FROM t", "START TRANSACTION READ WRITE", "UPDATE t SET a = 2", "DROP TABLE t", "TRUNCATE t",
			"CREATE TABLE made (a integer)", "INSERT INTO plain VALUES (1)", "SELECT wipe()", "SELECT 1; DELETE FROM t", "",
		} {
			if _, err := db.Native(t.Context(), sql); !fault.Is(err, fault.QueryFailed) {
				t.Errorf("%q: %v", sql, err)
			}
		}
		const state = "SELECT sum(a), (SELECT count(*) FROM plain), (SELECT count(*) FROM information_schema.tables WHERE table_schema = database()) FROM t"
		if got := value(t, db, state); got != "1|0|2" {
			t.Errorf("got %s", got)
		}
		if p, err := db.Protections(t.Context()); err != nil || !p.ReadOnly || !p.CanWrite {
			t.Errorf("%+v, %v", p, err)
		}
	})
}

func TestMySQLStopsWorking(t *testing.T) {
	eachMySQL(t, func(t *testing.T, url string) {
		db, watcher := open(t, url, Options{Timeout: time.Hour}), open(t, url, Options{})
		listed := func(which, want string) func() string {
			return func() string {
				got := value(t, watcher, "SELECT count(*) FROM information_schema.processlist WHERE db = database() AND id <> connection_id() AND "+which)
				if got != want {
					return got + " processes with " + which + ", not " + want
				}
				return ""
			}
		}
		const running = "info LIKE 'WITH RECURSIVE%'"
		ctx, cancel := context.WithCancel(t.Context())
		var group sync.WaitGroup
		group.Go(func() { _, _ = db.Native(ctx, slowOnMySQL) })
		eventually(t, listed(running, "1"))
		cancel()
		start := time.Now()
		group.Wait()
		eventually(t, listed(running, "0"))
		t.Log("left the process list in", time.Since(start))

		mixFailures(t, url, slowOnMySQL, "KILL connection_id()", func(db *DB) int { return db.driver.(*mysqlServer).db.Stats().InUse })
		eventually(t, listed("true", "0"))

		// The server enforces the limit itself, in case wenshu is gone by then.
		_, err := open(t, url, Options{Timeout: 300 * time.Millisecond}).Native(t.Context(), slowOnMySQL)
		wantFault(t, err, fault.Timeout, "300ms")
		if cause := fault.From(err).Cause; !strings.Contains(cause.Error(), "interrupted") {
			t.Errorf("stopped by %v", cause)
		}

		id := value(t, db, "SELECT connection_id()")
		if _, err := db.Native(t.Context(), "SELECT absent"); err == nil || value(t, db, "SELECT connection_id()") != id {
			t.Errorf("an error (%v) cost the connection", err)
		}
		testdb.Exec(t, url, "KILL "+id)
		eventually(t, listed("id = "+id, "0"))
		value(t, db, "SELECT 1")
	})
}

func TestMySQLAccounts(t *testing.T) {
	eachMySQL(t, func(t *testing.T, address string) {
		u, _ := url.Parse(address)
		user := u.Path[len(u.Path)-20:]
		testdb.Exec(t, address, `CREATE TABLE hidden (a integer); CREATE VIEW v AS SELECT 1 AS a;
			CREATE TABLE 表 (a int unsigned, b bigint, C decimal(9, 2) UNIQUE, d date NOT NULL, e blob, secret integer UNIQUE, PRIMARY KEY (b, a));
			CREATE USER '`+user+`' IDENTIFIED BY 's3cret@/'; GRANT SELECT (a, b, C, d, e) ON 表 TO '`+user+`'; GRANT SELECT ON v TO '`+user+`'`)
		t.Cleanup(func() { testdb.Exec(t, address, "DROP USER '"+user+"'") })
		got := catalogOf(t, address, "", "表")
		if !reflect.DeepEqual(got.Keys(), [][]string{{"b", "a"}, {"C"}, {"secret"}}) || !catalogOf(t, address, "", "v").View {
			t.Errorf("got %+v", *got)
		}
		_, err := open(t, address+"_missing", Options{}).Catalog(t.Context())
		wantFault(t, err, fault.Unreachable, "has no database")

		u.User = url.UserPassword(user, "s3cret@/")
		db := open(t, u.String(), Options{})
		c, err := db.Catalog(t.Context())
		if err != nil || len(c.Tables) != 2 || !c.Tables[0].View {
			t.Fatalf("%v, %v", c, err)
		}
		columns := c.Tables[1].Columns
		for i := range columns {
			columns[i].Native = ""
		}
		if want := []catalog.Column{
			{Name: "a", Type: table.Int}, {Name: "b", Type: table.Int},
			{Name: "C", Type: table.Decimal, Scale: 2, Nullable: true}, {Name: "d", Type: table.Date}, {Name: "e", Nullable: true},
		}; !reflect.DeepEqual(columns, want) {
			t.Errorf("got %+v", columns)
		}
		if p, err := db.Protections(t.Context()); err != nil || !p.ReadOnly || p.CanWrite {
			t.Errorf("%+v, %v", p, err)
		}

		// On a server with no read-only mode, only the account's rights can take its place.
		db = open(t, testdb.WithoutReadOnly(t, u.String()), Options{})
		if p, err := db.Protections(t.Context()); err != nil || p.ReadOnly || p.CanWrite || value(t, db, "SELECT a FROM v") != "1" {
			t.Errorf("with no read-only mode: %+v, %v", p, err)
		}
		_, err = open(t, testdb.WithoutReadOnly(t, address), Options{}).Catalog(t.Context())
		wantFault(t, err, fault.Unreachable, "can only SELECT")

		u.User = url.UserPassword(user, "s3cret")
		_, err = open(t, u.String(), Options{}).Catalog(t.Context())
		wantFault(t, err, fault.Unreachable, "refused the password")
	})
}
