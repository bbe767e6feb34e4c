package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/option"
)

const (
	maxErrorBody = 16 << 10
	maxStream    = 32 << 20 // a chunk wraps each token in a few hundred bytes
)

// refusal is what an endpoint sent in place of a reply. The body may echo the key.
type refusal struct {
	status int
	header http.Header
	body   string
}

func (r *refusal) Error() string { return fmt.Sprint("HTTP ", r.status) }

func (r *refusal) mentions(words ...string) bool {
	body := strings.ToLower(r.body)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(body, word) })
}

// message returns the provider's own words, wherever in the body it puts them.
func (r *refusal) message() string {
	var body struct {
		Message string
		Detail  json.RawMessage
		Error   json.RawMessage
	}
	var inner struct{ Message string }
	var plain string
	// Each of these fails on the shapes that the others read.
	_ = json.Unmarshal([]byte(r.body), &body)
	_ = json.Unmarshal(body.Error, &inner)
	_ = json.Unmarshal(body.Error, &plain)
	return cmp.Or(inner.Message, plain, body.Message, string(body.Detail))
}

// screen bounds a response and turns all but an event stream into a refusal. The SDK
// would read an error body of any size, and take a web page for an empty stream.
func screen(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK && strings.Contains(response.Header.Get("Content-Type"), "event-stream") {
		response.Body = http.MaxBytesReader(nil, response.Body, maxStream)
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)) // the status alone says enough
	return nil, &refusal{response.StatusCode, response.Header, string(body)}
}

// retryAfter returns how long the provider asks to be left alone, or 0.
func (r *refusal) retryAfter() time.Duration {
	const day = float64(24 * time.Hour)
	for _, h := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if n, err := strconv.ParseFloat(r.header.Get(h.name), 64); err == nil && n >= 0 {
			return time.Duration(min(n*float64(h.unit), day))
		}
	}
	at, _ := http.ParseTime(r.header.Get("Retry-After")) // the zero time has passed
	return max(time.Until(at), 0)
}
