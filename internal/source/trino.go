package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/table"
)

const trinoTransaction = "X-Trino-Transaction-Id"

// trino speaks Trino's client protocol: post a statement, then follow its links
// until there is none. The makers' driver has no transactions, and so no read-only mode.
type trino struct {
	*endpoint
	header http.Header
	opts   Options
}

func openTrino(raw string, opts Options) (driver, schemaQuery, error) {
	e := newEndpoint("Trino", raw, "8080", "443")
	if e == nil || e.user == "" || e.path == "" || strings.Count(e.path, "/") > 1 {
		return nil, schemaQuery{}, malformedURL("trino://USER:PASSWORD@HOST:PORT/CATALOG/SCHEMA?tls=true")
	}
	if e.password != "" && e.base.Scheme != "https" {
		return nil, schemaQuery{}, fault.New(fault.BadProject,
			"Trino takes a password only over TLS; add ?tls=true to the URL", "Trino 只接受经 TLS 发送的密码；请在 URL 末尾加上 ?tls=true")
	}
	catalog, list, _ := strings.Cut(strings.ToLower(e.path), "/")
	schemas := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	header := http.Header{}
	header.Set("X-Trino-User", e.user)
	header.Set("X-Trino-Source", "wenshu")
	header.Set("X-Trino-Catalog", catalog)
	header.Set("X-Trino-Time-Zone", opts.Zone.String())
	header.Set("X-Trino-Language", "en-US")                          // of the names of months
	header.Set("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME") // or times are rounded to milliseconds
	header.Set("X-Trino-Session", fmt.Sprintf("query_max_run_time=%dms", max(opts.Timeout.Milliseconds(), 1)))
	header.Set(trinoTransaction, "NONE") // says that the client can hold one
	if len(schemas) > 0 {
		header.Set("X-Trino-Schema", schemas[0])
	}
	return &trino{e, header, opts}, trinoSchema(schemas), nil
}

// guards needs to ask nothing: no statement runs unless the server has started a read-only
// transaction. Trino does not tell an account what its access control allows.
func (t *trino) guards() guards { return guards{timeLimit: true, audit: "SELECT true, false"} }

// native needs no guard of its own: a request holds one statement.
func (t *trino) native(ctx context.Context, sql string, into *collector) error {
	return t.query(ctx, strings.TrimRight(sql, "; \t\r\n"), into)
}

func (t *trino) query(ctx context.Context, sql string, into *collector) error {
	ctx, cancel := context.WithTimeout(ctx, t.opts.Timeout+grace)
	defer cancel()
	header := t.header.Clone()
	err := t.statement(ctx, header, "START TRANSACTION READ ONLY", &collector{})
	if header.Get(trinoTransaction) == "NONE" {
		if err == nil {
			err = errors.New("no transaction was started")
		}
		return t.explain(ctx, err)
	}
	if err == nil {
		err = t.statement(ctx, header, sql, into)
	}
	err = t.explain(ctx, err)

	ending, done := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer done()
	_ = t.statement(ending, header, "ROLLBACK", &collector{}) // if it fails, the server expires the transaction
	if err == nil && len(into.Columns) == 0 {
		return fault.New(fault.QueryFailed, "the statement is not a query; write one SELECT", "该语句不是查询；请写一条 SELECT")
	}
	return err
}

// trinoPage is one reply about a statement.
type trinoPage struct {
	NextURI    string
	UpdateType string // set unless the statement is a query
	Columns    []struct {
		Name          string
		TypeSignature struct{ RawType string }
	}
	Data  [][]any
	Error *struct{ Message, ErrorName string }
}

// statement runs sql, and cancels it on the server if it is left unfinished. It notes a new transaction in header.
func (t *trino) statement(ctx context.Context, header http.Header, sql string, into *collector) error {
	// The server starts no work until the first link is followed.
	page, err := t.page(ctx, http.MethodPost, "/v1/statement", header, sql)
	for err == nil {
		if err = t.collect(page, into); page.NextURI == "" {
			break
		}
		next, malformed := url.Parse(page.NextURI)
		if malformed != nil {
			return malformed
		}
		if err == nil && !into.Truncated {
			page, err = t.page(ctx, http.MethodGet, next.RequestURI(), header, "")
		}
		if err != nil || into.Truncated {
			t.abandon(ctx, next.RequestURI(), header)
			break
		}
	}
	return err
}

func (t *trino) abandon(ctx context.Context, link string, header http.Header) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if response, err := t.send(ctx, http.MethodDelete, link, header, ""); err == nil { // or else the time limit ends it
		response.Body.Close()
	}
}

func (t *trino) page(ctx context.Context, method, target string, header http.Header, body string) (page trinoPage, err error) {
	response, err := t.send(ctx, method, target, header, body)
	// The protocol asks for these to be tried again.
	for err == nil && method == http.MethodGet && response.StatusCode >= http.StatusBadGateway && response.StatusCode <= http.StatusGatewayTimeout {
		response.Body.Close()
		time.Sleep(50 * time.Millisecond)
		response, err = t.send(ctx, method, target, header, body)
	}
	if err != nil {
		return page, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return page, t.rejected(response.StatusCode)
	}
	if id := response.Header.Get("X-Trino-Started-Transaction-Id"); id != "" {
		header.Set(trinoTransaction, id)
	}
	err = exactJSON(response.Body).Decode(&page)
	_, _ = io.CopyN(io.Discard, response.Body, 64) // reaching the end frees the connection for the next request
	return page, err
}

func (t *trino) collect(page trinoPage, into *collector) error {
	if page.Error != nil {
		return trinoError(page.Error.ErrorName, page.Error.Message)
	}
	if page.UpdateType != "" {
		return nil
	}
	if into.Columns == nil {
		for _, c := range page.Columns {
			stored, known := trinoTypes[c.TypeSignature.RawType]
			if !known {
				stored.Type = table.Text
			}
			into.Columns = append(into.Columns, table.Column{Name: c.Name, Type: stored.Type})
		}
	}
	for _, row := range page.Data {
		if err := into.addJSON(row, t.opts.Zone); err != nil || into.Truncated {
			return err
		}
	}
	return nil
}

func trinoError(name, message string) error {
	cause := fmt.Errorf("%s: %s", name, message)
	switch {
	case name == "EXCEEDED_TIME_LIMIT":
		return errors.Join(errTimeLimit, cause)
	case name == "CATALOG_NOT_FOUND":
		return fault.New(fault.Unreachable, "Trino has no such catalog; correct its name in the URL", "Trino 上没有该 catalog；请更正 URL 中的名称").Because(cause)
	case name == "SERVER_STARTING_UP":
		return fault.New(fault.Unreachable, "Trino is still starting; try again shortly", "Trino 仍在启动；请稍后重试").Because(cause)
	case name == "UNSUPPORTED_SUBQUERY", name == "NOT_SUPPORTED" && strings.Contains(strings.ToLower(message), "correlated subquery"):
		return correlated("Trino", cause)
	}
	return refused(message, cause)
}

func correlated(product string, cause error) error {
	return fault.New(fault.Unsupported, "%s cannot run this correlated subquery; write it as a join",
		"%s 无法执行这种关联子查询；请改写为 JOIN", product).Because(cause)
}
