package source

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

var trinoRemote = remote{
	empty:   testdb.Trino,
	table:   "CREATE TABLE t AS SELECT 1 AS a",
	writes:  []string{"INSERT INTO t VALUES (2)", "/* SELECT */ DROP TABLE t", "CREATE TABLE u AS SELECT 1 AS a", "ALTER TABLE t RENAME TO u", "CREATE SCHEMA s"},
	refusal: "read-only transaction",
	series:  "SELECT * FROM UNNEST(sequence(1, %d)) s(n)",
	slow:    "SELECT count(*) FROM TABLE(sequence(1, 1000000000000)) WHERE sequential_number % 7 = 9",
	running: "SELECT count(*) FROM system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED') AND starts_with(query, '%s')",
	values: [2]string{
		`SELECT 9007199254740993, DECIMAL '99999999999999999999999999999999999.999', 5e-20, REAL '0.1', nan(), -infinity(), true, '北京',
			DATE '0001-01-01', TIMESTAMP '2026-03-08 02:30:00.123456', TIMESTAMP '2026-02-01 00:00:00 Asia/Shanghai', TIMESTAMP '2026-02-01 00:00:00 +08:00', ARRAY[1]`,
		"9007199254740993|99999999999999999999999999999999999.999|0.00000000000000000005|0.1|||true|北京|" +
			"0001-01-01|2026-03-08 02:30:00.123456|2026-01-31 11:00:00|2026-01-31 11:00:00|[1]",
	},
}

func TestTrinoCatalog(t *testing.T) {
	url := testdb.Trino(t)
	testdb.Exec(t, url, "CREATE SCHEMA other;\nCREATE VIEW other.v AS SELECT 1 AS a;\n"+
		`CREATE TABLE "表" (a decimal(9, 2), b char(2), c timestamp(9), d timestamp(3) with time zone, e array(decimal(4, 1)), f row(x date))`)
	got := catalogOf(t, url, "", "表")
	want := []storage{{Type: table.Decimal}, {table.Text, catalog.Padded}, {table.Timestamp, catalog.Converted}, {table.Timestamp, catalog.Instant}, {}, {}}
	if !slices.EqualFunc(got.Columns, want, func(c catalog.Column, s storage) bool { return storage{c.Type, c.Form} == s }) || got.Columns[0].Scale != 2 {
		t.Errorf("got %+v", *got)
	}
	if c, err := open(t, url, Options{}).Catalog(t.Context()); err != nil || len(c.Tables) != 1 {
		t.Errorf("a schema that is not named was read: %v, %v", c, err)
	}
	whole := url[:strings.LastIndex(url, "/")]
	if v := catalogOf(t, whole, "", "v"); !v.View || v.String() != "other.v" {
		t.Errorf("the view is %+v", *v)
	}
	_, err := open(t, whole+"_missing", Options{}).Catalog(t.Context())
	wantFault(t, err, fault.Unreachable, "no such catalog")
}

// The server enforces the limit itself, in case wenshu is gone by then.
func TestTrinoHasTheTimeLimit(t *testing.T) {
	if got := value(t, open(t, testdb.Trino(t), Options{Timeout: patient}), "SHOW SESSION LIKE 'query_max_run_time'"); !strings.Contains(got, "|60000ms|") {
		t.Errorf("got %s", got)
	}
}

func TestTrinoProtocol(t *testing.T) {
	var mu sync.Mutex
	var seen []string
	host := mockHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		sql, _ := io.ReadAll(r.Body)
		seen = append(seen, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", r.Header.Get(trinoTransaction), r.Method, r.URL.Path, sql)))
		w.Header().Set("X-Trino-Started-Transaction-Id", "T")
		switch len(seen) {
		case 2: // behind a proxy, links name a host of their own
			fmt.Fprint(w, `{"nextUri": "http://inner.invalid/a"}`)
		case 3:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 4:
			fmt.Fprint(w, `{"nextUri": "http://inner.invalid/b", "columns": [{"name": "n"}], "data": [["x"], ["y"]]}`)
		default:
			fmt.Fprint(w, "{}")
		}
	})
	got := value(t, open(t, "trino://ann@"+host+"/c", Options{MaxRows: 1}), "SELECT n")
	mu.Lock()
	defer mu.Unlock()
	want := []string{
		"NONE POST /v1/statement START TRANSACTION READ ONLY", "T POST /v1/statement SELECT n",
		"T GET /a", "T GET /a", "T DELETE /b", "T POST /v1/statement ROLLBACK",
	}
	if got != "x" || !slices.Equal(seen, want) {
		t.Errorf("got %s after %q", got, seen)
	}
	_, err := Open("db", "trino://ann:s3cret@"+host+"/c", Options{})
	wantFault(t, err, fault.BadProject, "only over TLS")
}
