package trace

import (
	"encoding/json"
	"math"
	"strings"
	"sync"
	"testing"
)

func TestNothingWithoutARecorder(t *testing.T) {
	ctx := t.Context()
	if n := testing.AllocsPerRun(100, func() { Step(ctx, "a")(nil) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSteps(t *testing.T) {
	ctx, r := Start(t.Context())
	outer, detail := Step(ctx, "outer"), map[string]int{"rows": 1}
	Step(ctx, "open")
	Step(ctx, "odd")(math.NaN())
	outer(detail)
	detail["rows"]++
	outer(detail)
	s := r.Trace().Steps
	if len(s) != 3 || string(s[0].Detail) != `{"rows":1}` || !s[0].Ended || s[1].Ended || !strings.Contains(string(s[2].Detail), "cannot be recorded") {
		t.Errorf("%+v", s)
	}
}

func TestBounded(t *testing.T) {
	ctx, r := Start(t.Context())
	var wg sync.WaitGroup
	for i := range MaxSteps + 7 {
		wg.Go(func() { Step(ctx, "big")(strings.Repeat(`😀"<`, 500+MaxDetail/8*(i%50/49))) })
	}
	wg.Wait()
	got := r.Trace()
	data, err := json.Marshal(got)
	if err != nil || got.Dropped != 7 || len(data) > MaxBytes+MaxSteps*(minDetail+128) {
		t.Errorf("%d bytes, %d dropped: %v", len(data), got.Dropped, err)
	}
}
