package source

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

var clickhouseRemote = remote{
	empty: testdb.ClickHouse,
	table: "CREATE TABLE t ENGINE MergeTree ORDER BY a AS SELECT 1 AS a",
	writes: []string{
		"INSERT INTO t VALUES (2)", "/* SELECT */ DROP TABLE t", "TRUNCATE t", "ALTER TABLE t DELETE WHERE 1", "RENAME TABLE t TO u",
		"CREATE TEMPORARY TABLE u (a Int8)",
	},
	refusal: "readonly mode",
	series:  "SELECT number FROM numbers(%d)",
	slow:    "SELECT count() FROM numbers(1000000000000) WHERE sipHash64(number) = 1",
	running: "SELECT count() FROM system.processes WHERE startsWith(query, '%s')",
	values: [2]string{
		`SELECT 18446744073709551615, toDecimal128('99999999999999999999999999999999999.999', 3), 5e30, toFloat32(0.1), nan, -inf, true, toLowCardinality('北京'),
			toDate32('1900-01-01'), toDateTime64('2026-02-01 00:00:00.123456', 6, 'Asia/Shanghai'), toNullable(toDateTime(0, 'UTC')), [1]`,
		"18446744073709551615|99999999999999999999999999999999999.999|5000000000000000000000000000000|0.1|||true|北京|" +
			"1900-01-01|2026-01-31 11:00:00.123456|1969-12-31 19:00:00|[1]",
	},
}

func TestClickHouseCatalog(t *testing.T) {
	url := testdb.ClickHouse(t)
	testdb.Exec(t, url, `CREATE TABLE "表" (a Nullable(Decimal(9, 2)), b LowCardinality(Nullable(String)), c DateTime, d SimpleAggregateFunction(sum, UInt64),
		e Enum('x'), f Array(Int8), g Int8 EPHEMERAL) ENGINE MergeTree ORDER BY c;`+"\nCREATE VIEW v AS SELECT 1 AS a")
	got := catalogOf(t, url, "", "表")
	want := []storage{{Type: table.Decimal}, {Type: table.Text}, {table.Timestamp, catalog.Instant}, {Type: table.Int}, {table.Text, catalog.Converted}, {}}
	if !slices.EqualFunc(got.Columns, want, func(c catalog.Column, s storage) bool { return storage{c.Type, c.Form} == s }) ||
		got.Columns[0].Scale != 2 || !got.Columns[1].Nullable || got.Columns[2].Nullable || got.Keys() != nil {
		t.Errorf("got %+v", *got)
	}
	if !catalogOf(t, url, "", "v").View {
		t.Error("v is no view")
	}
	_, err := open(t, url+"_missing", Options{}).Catalog(t.Context())
	wantFault(t, err, fault.Unreachable, "has no database")
}

func TestClickHouseSettings(t *testing.T) {
	url := testdb.ClickHouse(t)
	testdb.Exec(t, url, "CREATE TABLE t (k Int8, v Int8) ENGINE ReplacingMergeTree ORDER BY k;\nSYSTEM STOP MERGES t;\n"+
		"INSERT INTO t VALUES (1, 5);\nINSERT INTO t VALUES (1, 7)")
	db := open(t, url, Options{Timeout: time.Second})
	if got := value(t, db, "SELECT sum(v), getSetting('max_execution_time') FROM t"); got != "7|1" {
		t.Errorf("got %s", got)
	}
	for _, setting := range []string{"readonly = 0", "max_execution_time = 0"} {
		if _, err := db.Native(t.Context(), "SELECT 1 SETTINGS "+setting); err == nil {
			t.Errorf("a query could set %s", setting)
		}
	}
}

func TestClickHouseReadOnlyAccounts(t *testing.T) {
	address := testdb.ClickHouse(t)
	as := func(user string) *DB {
		u, _ := url.Parse(address)
		u.User = url.User(user)
		return open(t, u.String(), Options{})
	}
	if p, err := as("readonly2").Protections(t.Context()); err != nil || !p.ReadOnly {
		t.Errorf("got %+v, %v", p, err)
	}
	_, err := as("readonly1").Catalog(t.Context())
	wantFault(t, err, fault.Unreachable, "readonly = 2")
}

// A server that has begun to send rows can report an error only among them, or by hanging up.
func TestClickHouseNeverGivesPartOfAResult(t *testing.T) {
	for tail, code := range map[string]fault.Code{
		"Code: 241. DB::Exception: Memory limit exceeded\n":                                 fault.QueryFailed,
		"\r\n__exception__\r\ntag\r\nCode: 159. DB::Exception: Timeout exceeded\n9 tag\r\n": fault.Timeout,
		"[2": fault.Unreachable,
		"":   fault.Unreachable,
	} {
		host := mockHTTP(t, func(w http.ResponseWriter, r *http.Request) {
			if fmt.Fprint(w, "[\"n\"]\n[\"UInt8\"]\n[0]\n"); r.URL.RawQuery != "" {
				fmt.Fprint(w, tail)
				_ = http.NewResponseController(w).Flush()
				panic(http.ErrAbortHandler)
			}
		})
		if got, err := open(t, "clickhouse://"+host+"/d", Options{}).Native(t.Context(), "SELECT n"); !fault.Is(err, code) {
			t.Errorf("%q: got %v, %v", tail, got, err)
		}
	}
}
