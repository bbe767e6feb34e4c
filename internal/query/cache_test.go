package query

import (
	"context"
	"sync"
	"testing"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/source"
	"wenshu/internal/testdb"
)

func TestCache(t *testing.T) {
	url := testdb.Postgres(t)
	testdb.Exec(t, url, "CREATE TABLE t AS SELECT 1 AS n")
	door := open(t, url, source.Options{})
	door.Cache(map[string]time.Duration{"db": time.Hour})
	const sql = "select n from t"
	first := mustRun(t, door, sql)
	first.Rows[0][0] = "changed by its reader"
	testdb.Exec(t, url, "UPDATE t SET n = 2")
	if again := mustRun(t, door, "SELECT t.n FROM t"); !first.CachedAt.IsZero() || again.CachedAt.IsZero() || again.Rows[0][0] != int64(1) {
		t.Errorf("%+v, then %+v", first, again)
	}
	for name, change := range map[string]func(*Request){
		"attribute": func(r *Request) { r.User.Attrs = map[string]string{"region": "east"} },
		"row cap":   func(r *Request) { r.MaxRows = 5 },
		"upkeep":    func(r *Request) { r.Upkeep = true },
	} {
		r := request(t, sql)
		change(&r)
		if got, err := door.Run(t.Context(), r); err != nil || got.Rows[0][0] != int64(2) {
			t.Errorf("with another %s: %v, %v", name, got, err)
		}
	}

	door.cache.ttl["db"] = time.Millisecond
	mustRun(t, door, "select n + 1 from t")
	time.Sleep(20 * time.Millisecond)
	if got := mustRun(t, door, "select n + 1 from t"); !got.CachedAt.IsZero() {
		t.Error("a result outlived its time")
	}
}

func TestConcurrentQueriesRunOnce(t *testing.T) {
	url := testdb.Postgres(t)
	testdb.Exec(t, url, "CREATE VIEW slow AS SELECT random() AS n FROM pg_sleep(0.5)")
	door := open(t, url, source.Options{})
	door.Cache(map[string]time.Duration{"db": time.Hour})
	r := request(t, "select n from slow")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var group sync.WaitGroup
	group.Go(func() {
		if _, err := door.Run(ctx, r); !fault.Is(err, fault.Cancelled) {
			t.Errorf("the asker who cancelled got %v", err)
		}
	})
	for running := 0; running == 0; time.Sleep(time.Millisecond) {
		door.cache.mu.Lock()
		running = len(door.cache.running)
		door.cache.mu.Unlock()
	}
	values := make([]any, 6)
	for i := range values {
		group.Go(func() {
			result, err := door.Run(t.Context(), r)
			if err != nil {
				t.Error(err)
				return
			}
			values[i] = result.Rows[0][0]
		})
	}
	time.AfterFunc(20*time.Millisecond, cancel)
	group.Wait()
	for _, v := range values {
		if v != values[0] {
			t.Fatalf("the query ran more than once: %v", values)
		}
	}
}

func TestCostCap(t *testing.T) {
	url := testdb.Postgres(t)
	testdb.Exec(t, url, "CREATE TABLE t AS SELECT * FROM generate_series(1, 1000) s(n); ANALYZE t")
	door := open(t, url, source.Options{MaxCost: 1000})
	mustRun(t, door, "select count(*) from t where n::text <> '..9999 '")
	r := request(t, "select count(*) from t a, t b")
	if _, err := door.Run(t.Context(), r); !fault.Is(err, fault.TooBig) {
		t.Errorf("past the cap: %v", err)
	}
	r.Upkeep = true
	if _, err := door.Run(t.Context(), r); err != nil {
		t.Errorf("upkeep: %v", err)
	}
	if _, err := source.Open("db", testdb.DuckDB(t), source.Options{MaxCost: 1}); !fault.Is(err, fault.BadProject) {
		t.Errorf("on an engine with no estimate: %v", err)
	}
}
