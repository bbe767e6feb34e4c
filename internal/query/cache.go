package query

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"wenshu/internal/source"
	"wenshu/internal/sql/policy"
	"wenshu/internal/table"
)

// cacheBytes bounds the memory of the kept results, roughly.
const cacheBytes = 64 << 20

// cache keeps recent results, and runs identical concurrent queries once.
type cache struct {
	ttl     map[string]time.Duration // by source
	results *otter.Cache[cacheKey, *kept]

	mu      sync.Mutex
	running map[cacheKey]*flight
}

type cacheKey [sha256.Size]byte

// kept is a result that is never changed.
type kept struct {
	table  *table.Table
	readAt time.Time
	ttl    time.Duration
}

// flight is a query that one asker runs and others wait for.
type flight struct {
	done   chan struct{}
	result *kept // nil with no err if the asker gave up
	err    error
}

// Cache has the door keep the results of each source for a time. Call it before the door is used.
func (d *Door) Cache(ttl map[string]time.Duration) {
	d.cache = &cache{ttl: ttl, running: map[cacheKey]*flight{}, results: otter.Must(&otter.Options[cacheKey, *kept]{
		MaximumWeight:    cacheBytes,
		Weigher:          func(_ cacheKey, k *kept) uint32 { return uint32(min(weigh(k.table), cacheBytes+1)) },
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[cacheKey, *kept]) time.Duration { return e.Value.ttl }),
	})}
}

func weigh(t *table.Table) int {
	const perResult, perCell = 512, 64
	bytes := perResult
	for _, row := range t.Rows {
		for _, cell := range row {
			text, _ := cell.(string)
			bytes += perCell + len(text)
		}
	}
	return bytes
}

// keyOf holds the user's roles and attributes as well as the SQL that their policy shaped,
// so that even the age of a result tells nothing of what others ask.
func keyOf(db *source.DB, s source.Statement, u policy.User) cacheKey {
	data, _ := json.Marshal([]any{db.Name(), s.Key(), u.Roles, u.Attrs})
	return sha256.Sum256(data)
}

// query returns the rows of s and, if they were kept from an earlier query, when that started.
func (c *cache) query(ctx context.Context, db *source.DB, s source.Statement, u policy.User) (*table.Table, time.Time, error) {
	key := keyOf(db, s, u)
	for {
		c.mu.Lock()
		if k, ok := c.results.GetIfPresent(key); ok {
			c.mu.Unlock()
			return k.clone(), k.readAt, nil
		}
		f, waits := c.running[key]
		if !waits {
			f = &flight{done: make(chan struct{})}
			c.running[key] = f
		}
		c.mu.Unlock()
		if !waits {
			rows, err := c.lead(ctx, db, s, key, f)
			return rows, time.Time{}, err
		}
		select {
		case <-ctx.Done():
			return nil, time.Time{}, db.Interrupted(ctx)
		case <-f.done:
		}
		if f.err != nil {
			return nil, time.Time{}, f.err
		}
		if f.result != nil {
			return f.result.clone(), f.result.readAt, nil
		}
	}
}

// lead runs a flight. If ctx ends first, one of those who wait runs the query anew.
func (c *cache) lead(ctx context.Context, db *source.DB, s source.Statement, key cacheKey, f *flight) (*table.Table, error) {
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.running, key)
		close(f.done)
	}()
	started := time.Now()
	rows, err := db.Query(ctx, s)
	if err != nil {
		if ctx.Err() == nil {
			f.err = err
		}
		return nil, err
	}
	f.result = &kept{rows, started, c.ttl[db.Name()]}
	c.results.Set(key, f.result)
	return f.result.clone(), nil
}

// clone returns a table that its caller may change.
func (k *kept) clone() *table.Table {
	t := *k.table
	t.Columns, t.Rows = slices.Clone(t.Columns), slices.Clone(t.Rows)
	for i, row := range t.Rows {
		t.Rows[i] = slices.Clone(row)
	}
	return &t
}
