package store_test

import (
	"errors"
	"maps"
	"sync"
	"testing"

	"wenshu/internal/store"
)

func TestUsageTotals(t *testing.T) {
	s := open(t, "")
	for tokens, account := range map[int]store.Account{
		1: {Day: "2026-02-28", User: "a", Roles: []string{"x"}, Model: "m"},
		2: {Day: "2026-03-01", User: "a", Roles: []string{"y", "x", "x"}, Model: "m"},
		4: {Day: "2026-03-02", User: "b", Roles: []string{"xy"}, Model: "n"},
		8: {Day: "2026-03-02", User: "c", Model: "n"},
	} {
		must(t, s.Book(t.Context(), account, store.Amount{PromptTokens: 100}))
		must(t, s.Book(t.Context(), account, store.Amount{CompletionTokens: tokens}.Minus(store.Amount{PromptTokens: 100})))
	}
	const march = "2026-03-01"
	for _, c := range []struct {
		in   store.Scope
		by   store.Grouping
		want map[string]int
	}{
		{store.Scope{}, store.Overall, map[string]int{"": 15}},
		{store.Scope{Since: march}, store.ByUser, map[string]int{"a": 2, "b": 4, "c": 8}},
		{store.Scope{Since: march}, store.ByRole, map[string]int{"x": 2, "y": 2, "xy": 4}},
		{store.Scope{Role: "x"}, store.ByModel, map[string]int{"m": 3}},
		{store.Scope{User: "b"}, store.Overall, map[string]int{"": 4}},
		{store.Scope{User: "d"}, store.Overall, nil},
	} {
		totals, err := s.Totals(t.Context(), c.in, c.by)
		must(t, err)
		if !maps.EqualFunc(totals, c.want, func(a store.Amount, tokens int) bool { return a.Tokens() == tokens }) {
			t.Errorf("%+v: got %v", c, totals)
		}
	}
}

func TestALimitHoldsAcrossConnections(t *testing.T) {
	dir, over := t.TempDir(), errors.New("over")
	limit := store.Limit{Check: func(total store.Amount) error {
		if total.Calls > 50 {
			return over
		}
		return nil
	}}
	var group sync.WaitGroup
	for range 4 {
		s := open(t, dir)
		group.Go(func() {
			for range 30 {
				if err := s.Book(t.Context(), store.Account{}, store.Amount{Calls: 1}, limit); err != nil && !errors.Is(err, over) {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	if totals, err := open(t, dir).Totals(t.Context(), store.Scope{}, store.Overall); err != nil || totals[""].Calls != 50 {
		t.Errorf("got %v, %v", totals, err)
	}
}
