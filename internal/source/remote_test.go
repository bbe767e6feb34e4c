package source

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/testdb"
)

// remote is an engine behind HTTP, with the SQL that tests it.
type remote struct {
	empty   func(testing.TB) string
	table   string // makes t, with one row in which a is 1
	writes  []string
	refusal string // what the engine says to each of them
	series  string // of %d rows
	slow    string
	running string // counts the running queries that start with %s
	values  [2]string
}

var remotes = map[string]remote{"trino": trinoRemote, "clickhouse": clickhouseRemote}

func eachRemote(t *testing.T, test func(t *testing.T, r remote, url string)) {
	for name, r := range remotes {
		t.Run(name, func(t *testing.T) { test(t, r, r.empty(t)) })
	}
}

const patient = time.Minute

func TestRemoteEngineRefusesWrites(t *testing.T) {
	eachRemote(t, func(t *testing.T, r remote, url string) {
		testdb.Exec(t, url, r.table)
		db := open(t, url, Options{Timeout: patient})
		if p, err := db.Protections(t.Context()); err != nil || !p.ReadOnly || !p.EngineTimes {
			t.Errorf("protections: %+v, %v", p, err)
		}
		for _, sql := range r.writes {
			_, err := db.Native(t.Context(), sql)
			wantFault(t, err, fault.QueryFailed, r.refusal)
		}
		for _, sql := range []string{"SELECT 1; DROP TABLE t", "COMMIT; DROP TABLE t", "COMMIT"} {
			if _, err := db.Native(t.Context(), sql); !fault.Is(err, fault.QueryFailed) {
				t.Errorf("%s: %v", sql, err)
			}
		}
		if got := value(t, db, "SELECT count(*), sum(a) FROM t;"); got != "1|1" {
			t.Errorf("the table holds %s", got)
		}
	})
}

func TestRemoteValuesAndRowCap(t *testing.T) {
	newYork, _ := time.LoadLocation("America/New_York")
	eachRemote(t, func(t *testing.T, r remote, url string) {
		db := open(t, url, Options{Zone: newYork, MaxRows: 100, Timeout: patient})
		if got := value(t, db, r.values[0]); got != r.values[1] {
			t.Errorf("got  %s\nwant %s", got, r.values[1])
		}
		for _, n := range []int{99, 100, 101, 10_000} {
			result, err := db.Native(t.Context(), fmt.Sprintf("-- rows\nWITH s AS ("+r.series+") SELECT * FROM s", n))
			if err != nil {
				t.Fatal(err)
			}
			if len(result.Rows) != min(n, 100) || result.Truncated != (n > 100) {
				t.Errorf("%d rows: got %d, truncated %v", n, len(result.Rows), result.Truncated)
			}
		}
	})
}

func TestRemoteStopsWorking(t *testing.T) {
	eachRemote(t, func(t *testing.T, r remote, url string) {
		db, mark := open(t, url, Options{Timeout: time.Hour}), "/* "+rand.Text()
		slow := mark + " */ " + r.slow
		running := func(want string) func() string {
			return func() string {
				if got := value(t, db, fmt.Sprintf(r.running, mark)); got != want {
					return got + " queries are running, not " + want
				}
				return ""
			}
		}
		ctx, cancel := context.WithCancel(t.Context())
		var group sync.WaitGroup
		var err error
		group.Go(func() { _, err = db.Native(ctx, slow) })
		eventually(t, running("1"))
		cancel()
		start := time.Now()
		group.Wait()
		wantFault(t, err, fault.Cancelled, "cancelled")
		eventually(t, running("0"))
		t.Log("seen to have stopped after", time.Since(start))

		for delay := range 6 { // these arrive before the query runs
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(delay*delay*4)*time.Millisecond)
			_, _ = db.Native(ctx, slow)
			cancel()
		}
		_, err = open(t, url, Options{Timeout: time.Second}).Native(t.Context(), slow)
		wantFault(t, err, fault.Timeout, "1s")
		eventually(t, running("0"))
	})
}

func TestRemoteLeaksNothing(t *testing.T) {
	eachRemote(t, func(t *testing.T, r remote, url string) {
		before := runtime.NumGoroutine()
		db := open(t, url, Options{MaxRows: 1, Timeout: patient})
		var group sync.WaitGroup
		for i := range 12 {
			group.Go(func() {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				sql := []string{"SELECT 1", "SELECT nothing", fmt.Sprintf(r.series, 9), r.slow}[i%4]
				if sql == r.slow {
					time.AfterFunc(200*time.Millisecond, cancel)
				}
				if _, err := db.Native(ctx, sql); (err == nil) != (i%2 == 0) {
					t.Errorf("%s: %v", sql, err)
				}
			})
		}
		group.Wait()
		db.Close()
		awaitGoroutines(t, before)
	})
}

// mockHTTP returns the host and port of a server on loopback.
func mockHTTP(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestRemoteConnectionFailures(t *testing.T) {
	status := func(code int) string {
		return mockHTTP(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
	}
	untrusted := httptest.NewTLSServer(nil)
	defer untrusted.Close()
	for scheme := range remotes {
		for rest, want := range map[string]string{
			"ann@" + status(http.StatusUnauthorized) + "/d":                    `refused user "ann"`,
			"ann@" + status(http.StatusNotFound) + "/d":                        "does not answer at 127.0.0.1",
			"ann@" + status(http.StatusOK) + "/d":                              "does not answer at 127.0.0.1",
			"ann:s3cret@" + status(http.StatusOK) + "/d?tls=true":              "no secure connection",
			"ann:s3cret@" + untrusted.Listener.Addr().String() + "/d?tls=true": "trusts the server's certificate",
		} {
			_, err := open(t, scheme+"://"+rest, Options{}).Catalog(t.Context())
			wantFault(t, err, fault.Unreachable, want)
		}
		for _, rest := range []string{"", "u:s3cret@h:port/d", "u:x@s3cret@h/d", "u:12/s3cret@h/d", "u@h/d?password=s3cret", "u@h/a/b/c"} {
			_, err := Open("db", scheme+"://"+rest, Options{})
			if wantFault(t, err, fault.BadProject, "malformed"); strings.Contains(fmt.Sprint(fault.From(err).Cause), "s3cret") {
				t.Errorf("%s: the cause holds the password", rest)
			}
		}
	}
}
