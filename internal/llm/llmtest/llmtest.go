// Package llmtest is a scripted OpenAI-compatible server on loopback, for tests.
//
//	server := llmtest.New(t, llmtest.Call("decline", `{"reason":"There is no such data."}`))
//	gateway, err := llm.New(server.Config())
package llmtest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"wenshu/internal/llm"
)

// What a Server's Config holds, and the usage that each whole reply reports.
const (
	Key              = "sk-scripted-0123456789abcdef"
	Model            = "scripted"
	PromptTokens     = 100
	CompletionTokens = 10
)

// Server answers each request with the next reply of its script.
type Server struct {
	URL string // the base URL

	mu       sync.Mutex
	requests []Request
}

// Request is a request that a Server received.
type Request struct {
	Header   http.Header `json:"-"`
	Body     string      `json:"-"`
	Messages []struct{ Role, Content string }
}

// Reply answers one request.
type Reply = http.HandlerFunc

// New starts a server that stops with the test. A request past the end of the script fails the test.
func New(t testing.TB, script ...Reply) *Server {
	s := &Server{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short read fails to parse
		request := Request{Header: r.Header, Body: string(body)}
		if err := json.Unmarshal(body, &request); err != nil {
			t.Errorf("llmtest: %v", err)
		}
		s.mu.Lock()
		n := len(s.requests)
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		if n >= len(script) {
			t.Errorf("llmtest: request %d has no scripted reply; its messages are %+v", n+1, request.Messages)
			Refuse(http.StatusInternalServerError, `{"error":{"message":"the script has ended"}}`)(w, r)
			return
		}
		script[n](w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Config returns the configuration of a client of s. It has no retries, so a scripted failure reaches the caller.
func (s *Server) Config() llm.Config {
	return llm.Config{BaseURL: s.URL, APIKey: Key, Model: Model, Retries: new(0)}
}

// Requests returns the requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Call calls a tool. Its arguments are streamed one character at a time.
func Call(name, arguments string) Reply {
	chunks := []string{Delta(`{"tool_calls":[{"index":0,"id":"call_1","type":"function","function":{"name":` + quote(name) + `}}]}`)}
	for _, r := range arguments {
		chunks = append(chunks, Delta(`{"tool_calls":[{"index":0,"function":{"arguments":`+quote(string(r))+`}}]}`))
	}
	return Stream(append(chunks, Finish("tool_calls"), usage, "[DONE]")...)
}

// Say replies with plain text.
func Say(text string) Reply {
	return Stream(Delta(`{"content":`+quote(text)+`}`), Finish("stop"), usage, "[DONE]")
}

// Refuse replies with a status and a body.
func Refuse(status int, body string) Reply {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// Stream sends each chunk as an event, after a keep-alive, and then ends the response.
func Stream(chunks ...string) Reply {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, ": keep-alive\n\n")
		for _, chunk := range chunks {
			fmt.Fprintf(w, "data: %s\n\n", chunk)
		}
		w.(http.Flusher).Flush()
	}
}

// Stall sends the chunks and then nothing, until the client hangs up.
func Stall(chunks ...string) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		Stream(chunks...)(w, r)
		<-r.Context().Done()
	}
}

// Endless sends the chunks again and again, until the client hangs up.
func Endless(chunks ...string) Reply {
	return func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			Stream(chunks...)(w, r)
		}
	}
}

// Delta returns the chunk that carries a delta, given as JSON.
func Delta(delta string) string { return `{"choices":[{"index":0,"delta":` + delta + `}]}` }

// Finish returns the chunk that ends a reply.
func Finish(reason string) string {
	return `{"choices":[{"index":0,"delta":{},"finish_reason":` + quote(reason) + `}]}`
}

var usage = fmt.Sprintf(`{"choices":[],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`, PromptTokens, CompletionTokens)

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always marshals
	return string(quoted)
}
