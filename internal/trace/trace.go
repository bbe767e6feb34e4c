// Package trace records what one run did: each prompt, reply, query and check, with its timing.
//
// The recorder travels in the context, so any layer can add a step without
// knowing who reads it, and a context without one costs nothing. A detail is
// encoded as JSON when its step ends, so its owner may go on changing it. It
// must hold no secret: give an error as its user-facing message, never its cause.
package trace

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// The limits of a trace.
const (
	MaxSteps  = 500       // later ones are only counted
	MaxDetail = 256 << 10 // bytes of one step's JSON
	MaxBytes  = 1 << 20   // of all steps' JSON; past it, each keeps only minDetail
	minDetail = 256
)

// Trace is the steps of a run, in the order that they began.
type Trace struct {
	Steps   []Entry `json:"steps"`
	Dropped int     `json:"dropped,omitempty"` // steps past MaxSteps
}

// Entry is one step. Times are in milliseconds.
type Entry struct {
	Name   string          `json:"name"`
	Start  float64         `json:"start_ms"` // since the run began
	Took   float64         `json:"took_ms"`
	Ended  bool            `json:"ended"`
	Detail json.RawMessage `json:"detail,omitempty"`
	Cut    int             `json:"cut_bytes,omitempty"` // if not 0, Detail is a string that holds the start of the JSON
}

// Recorder collects a trace. It is safe for concurrent use.
type Recorder struct {
	began time.Time

	mu    sync.Mutex
	trace Trace
	bytes int
}

type key struct{}

// Start returns a context whose steps go to a new recorder.
func Start(ctx context.Context) (context.Context, *Recorder) {
	r := &Recorder{began: time.Now()}
	return context.WithValue(ctx, key{}, r), r
}

// Step begins a step, and returns the function that ends it with a detail, which may be nil.
// Only the first call of that function counts.
func Step(ctx context.Context, name string) (end func(detail any)) {
	r, _ := ctx.Value(key{}).(*Recorder)
	if r == nil {
		return ignore
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	i := len(r.trace.Steps)
	if i == MaxSteps {
		r.trace.Dropped++
		return ignore
	}
	r.trace.Steps = append(r.trace.Steps, Entry{Name: name, Start: r.clock()})
	return func(detail any) { r.end(i, detail) }
}

func ignore(any) {}

func (r *Recorder) clock() float64 { return float64(time.Since(r.began).Microseconds()) / 1000 }

func (r *Recorder) end(i int, detail any) {
	now, data := r.clock(), encode(detail)
	r.mu.Lock()
	defer r.mu.Unlock()
	e := &r.trace.Steps[i]
	if e.Ended {
		return
	}
	if room := max(min(MaxDetail, MaxBytes-r.bytes), minDetail); len(data) > room {
		kept := room / 2 // quoting it again can double it
		e.Cut, data = len(data)-kept, encode(strings.ToValidUTF8(string(data[:kept]), ""))
	}
	r.bytes += len(data)
	e.Ended, e.Detail, e.Took = true, data, float64(int64((now-e.Start)*1000+0.5))/1000
}

func encode(detail any) json.RawMessage {
	if detail == nil {
		return nil
	}
	data, err := json.Marshal(detail)
	if err != nil {
		return encode(fmt.Sprintf("a %T that cannot be recorded: %v", detail, err))
	}
	return data
}

// Trace returns what has been recorded so far.
func (r *Recorder) Trace() Trace {
	r.mu.Lock()
	defer r.mu.Unlock()
	return Trace{slices.Clone(r.trace.Steps), r.trace.Dropped}
}
