package llm_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"wenshu/internal/llm"
	"wenshu/internal/llm/llmtest"
)

// network serves scripted hosts in memory and on a fake clock, so that tests can sit through the real waits.
type network struct {
	began time.Time

	mu      sync.Mutex
	scripts map[string][]llmtest.Reply
	log     []string
	bodies  []string
}

// simulate runs a test in which no request reaches a socket.
func simulate(t *testing.T, name string, test func(*testing.T, *network)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			n := &network{began: time.Now(), scripts: map[string][]llmtest.Reply{}}
			defer func(before http.RoundTripper) { http.DefaultTransport = before }(http.DefaultTransport)
			http.DefaultTransport = n
			test(t, n)
		})
	})
}

// host adds a provider, whose last reply repeats. With none it refuses connections.
func (n *network) host(name string, script ...llmtest.Reply) llm.Config {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.scripts[name+".test"] = script
	return llm.Config{Name: name, BaseURL: "http://" + name + ".test/v1", Model: name}
}

// asked returns the hosts, each with any key, in the order that they were asked since the last call.
func (n *network) asked() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	log := n.log
	n.log = nil
	return strings.Join(log, " ")
}

func (n *network) want(t *testing.T, asked string, least, most time.Duration) {
	t.Helper()
	if got, took := n.asked(), time.Since(n.began); got != asked || took < least || took > most {
		t.Errorf("asked %q in %s; want %q in %s to %s", got, took, asked, least, most)
	}
	n.began = time.Now()
}

func (n *network) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	n.mu.Lock()
	script := n.scripts[r.URL.Host]
	n.log = append(n.log, strings.TrimSuffix(r.URL.Host, ".test")+strings.Replace(r.Header.Get("Authorization"), "Bearer ", ":", 1))
	n.bodies = append(n.bodies, string(body))
	if len(script) > 1 {
		n.scripts[r.URL.Host] = script[1:]
	}
	n.mu.Unlock()
	if script == nil {
		return nil, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
	}
	reader, writer := io.Pipe()
	w := &response{PipeWriter: writer, header: http.Header{}, status: make(chan int, 1)}
	context.AfterFunc(r.Context(), func() { writer.CloseWithError(r.Context().Err()) })
	go func() {
		script[0](w, r)
		writer.CloseWithError(r.Context().Err())
	}()
	select {
	case status := <-w.status:
		return &http.Response{StatusCode: status, Header: w.header, Body: reader}, nil
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

type response struct {
	*io.PipeWriter
	header http.Header
	status chan int
	once   sync.Once
}

func (w *response) Header() http.Header    { return w.header }
func (w *response) WriteHeader(status int) { w.once.Do(func() { w.status <- status }) }
func (w *response) Flush()                 {}

func (w *response) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.PipeWriter.Write(data)
}

func sleep(r *http.Request, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-r.Context().Done():
		return false
	}
}

// after sends a keep-alive and an empty chunk every second for a while, and then replies.
func after(d time.Duration, reply llmtest.Reply) llmtest.Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		for range d / time.Second {
			if llmtest.Stream(llmtest.Delta(`{"role":"assistant","content":""}`))(w, r); !sleep(r, time.Second) {
				return
			}
		}
		reply(w, r)
	}
}

func withHeader(name, value string, reply llmtest.Reply) llmtest.Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(name, value)
		reply(w, r)
	}
}

func refusal(status int, message string) llmtest.Reply {
	return llmtest.Refuse(status, fmt.Sprintf(`{"error":{"message":%q}}`, message))
}
