package fault_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

func TestOnlyAFaultsOwnTextIsShown(t *testing.T) {
	cause := errors.New("password=secret")
	for code, err := range map[fault.Code]error{
		fault.Internal: cause,
		fault.Timeout:  fmt.Errorf("with secret: %w", fault.New(fault.Timeout, "slow", "慢").Because(cause)),
	} {
		e := fault.From(err)
		if !fault.Is(err, fault.Denied, code) || fault.Is(err, fault.Denied) || !errors.Is(e, cause) || strings.Contains(e.Error()+e.In(lang.Zh), "secret") {
			t.Errorf("%v became %#v", err, e)
		}
	}
	if fault.Is(nil, fault.Internal) {
		t.Error("nil has a code")
	}
}

func TestProblemsAreListedInOrderOnceEach(t *testing.T) {
	var ps fault.Problems
	if ps.Err() != nil {
		t.Error("no problems are an error")
	}
	cause := errors.New("cause")
	ps.Add(fault.Place{File: "b"}, fault.New(fault.Storage, "gone", "缺少").Because(cause))
	for _, text := range []string{"x", "y", "x"} {
		ps.Addf(fault.Place{File: "a", Line: 10}, "%s", "%s", text)
	}
	ps.Addf(fault.Place{File: "a", Line: 9}, "no key", "无此键").Suggest("tiem", []string{"time", "sql"})
	e := fault.From(ps.Err())
	if !strings.HasSuffix(e.In(lang.Zh), "\na:9: 无此键（是不是指time？）\na:10: x\na:10: y\nb: 缺少") || !errors.Is(e, cause) || len(e.Problems) != len(ps) {
		t.Errorf("got %s", e.In(lang.Zh))
	}
}

func TestNearest(t *testing.T) {
	known := []string{"Amount", "amount_paid", "count", "销售额", "销量", "", "count"}
	for name, want := range map[string][]string{
		"amont": {"Amount"}, "amount": {"Amount", "count", "amount_paid"}, "销售": {"销售额", "销量"}, "zzz": nil, "": nil,
	} {
		if got := fault.Nearest(name, known); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}
