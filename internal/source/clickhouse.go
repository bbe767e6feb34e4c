package source

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/table"
)

// clickhouse uses ClickHouse's HTTP interface, with no session: each request carries all its settings.
type clickhouse struct {
	*endpoint
	opts     Options
	mayWrite atomic.Bool // the account has been seen to have no read-only mode of its own
}

const clickhouseFormat = "JSONCompactEachRowWithNamesAndTypes"

// clickhouseSettings override whatever in the account's profile would change a result.
var clickhouseSettings = strings.Join([]string{
	// The meaning that the dialect counts on. With final, rows that are yet to be merged away are not counted.
	"enable_analyzer=1&join_use_nulls=1&join_default_strictness=ALL&cast_keep_nullable=1&transform_null_in=0&final=1",
	"union_default_mode=DISTINCT&intersect_default_mode=DISTINCT&except_default_mode=DISTINCT&use_variant_as_common_type=0",
	"enable_positional_arguments=1&prefer_column_name_to_alias=0&count_distinct_implementation=uniqExact&decimal_check_overflow=1",
	"aggregate_functions_null_for_empty=0&empty_result_for_aggregation_by_empty_set=0&least_greatest_legacy_null_behavior=0",
	"enable_extended_results_for_datetime_functions=1&formatdatetime_parsedatetime_m_is_month_name=1&precise_float_parsing=1",
	// Reaching a limit is an error, never a part of the result.
	"timeout_overflow_mode=throw&read_overflow_mode=throw&result_overflow_mode=throw&group_by_overflow_mode=throw&sort_overflow_mode=throw",
	"set_overflow_mode=throw&join_overflow_mode=throw&distinct_overflow_mode=throw&transfer_overflow_mode=throw&skip_unavailable_shards=0",
	// The reply. An error must not be written as a row.
	"default_format=" + clickhouseFormat + "&http_write_exception_in_output_format=0&date_time_output_format=iso",
	"output_format_json_quote_denormals=0&cancel_http_readonly_queries_on_client_close=1&max_query_size=8388608",
}, "&")

func openClickHouse(raw string, opts Options) (driver, error) {
	e := newEndpoint("ClickHouse", raw, "8123", "8443")
	if e == nil || e.path == "" || strings.Contains(e.path, "/") {
		return nil, malformedURL("clickhouse://USER:PASSWORD@HOST:HTTP_PORT/DATABASE?tls=true")
	}
	e.user = cmp.Or(e.user, "default")
	return &clickhouse{endpoint: e, opts: opts}, nil
}

// guards leaves out the account's rights, which an account seldom may read.
func (c *clickhouse) guards() guards {
	return guards{timeLimit: true, audit: "SELECT getSetting('readonly') > 0, false"}
}

// query reads timestamps in UTC, in which the dialect holds wall clocks.
func (c *clickhouse) query(ctx context.Context, sql string, into *collector) error {
	return c.run(ctx, sql, time.UTC, into)
}

// native needs no guard of its own: a request holds one statement.
func (c *clickhouse) native(ctx context.Context, sql string, into *collector) error {
	return c.run(ctx, sql, c.opts.Zone, into)
}

// readOnly returns the parameter that makes a request read-only. An account that is so already may not send it.
func (c *clickhouse) readOnly(ctx context.Context) (string, error) {
	if !c.mayWrite.Load() {
		mode := collector{maxRows: 1}
		if err := c.post(ctx, "/", "SELECT getSetting('readonly') FORMAT "+clickhouseFormat, time.UTC, &mode); err != nil {
			return "", err
		}
		if len(mode.Rows) == 1 && slices.Contains([]any{int64(1), int64(2)}, mode.Rows[0][0]) {
			return "", nil
		}
		c.mayWrite.Store(true)
	}
	return "&readonly=1", nil
}

func (c *clickhouse) run(ctx context.Context, sql string, zone *time.Location, into *collector) error {
	ctx, cancel := context.WithTimeout(ctx, c.opts.Timeout+grace)
	defer cancel()
	readOnly, err := c.readOnly(ctx)
	if err != nil {
		return c.explain(ctx, err)
	}
	id := "wenshu-" + rand.Text()
	err = c.post(ctx, fmt.Sprintf("/?database=%s&query_id=%s&max_execution_time=%.3f&%s%s",
		url.QueryEscape(c.path), id, max(c.opts.Timeout, time.Millisecond).Seconds(), clickhouseSettings, readOnly), sql, zone, into)
	if err != nil && ctx.Err() != nil || into.Truncated {
		c.kill(ctx, id)
	}
	return c.explain(ctx, err)
}

// kill stops a query even if a proxy hides from the server that its client has gone.
func (c *clickhouse) kill(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	if response, err := c.send(ctx, http.MethodPost, "/", http.Header{}, "KILL QUERY WHERE query_id = '"+id+"' ASYNC"); err == nil {
		response.Body.Close()
	}
}

// post reads a line of names, a line of types and then a line for each row. An error may follow any of them.
func (c *clickhouse) post(ctx context.Context, target, sql string, zone *time.Location, into *collector) error {
	response, err := c.send(ctx, http.MethodPost, target, http.Header{}, sql)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body := bufio.NewReader(response.Body)
	if response.StatusCode != http.StatusOK {
		return c.failure(response.StatusCode, body)
	}
	var names []any
	for !into.Truncated {
		line, err := body.ReadBytes('\n')
		var row []any
		switch {
		case len(line) == 0 && errors.Is(err, io.EOF) && into.Columns != nil:
			return nil
		case err != nil || exactJSON(bytes.NewReader(line)).Decode(&row) != nil:
			return c.failure(response.StatusCode, io.MultiReader(bytes.NewReader(line), body))
		case names == nil:
			names = row
		case into.Columns == nil && len(row) == len(names):
			for i, native := range row {
				into.Columns = append(into.Columns, table.Column{Name: fmt.Sprint(names[i]), Type: clickhouseResult(fmt.Sprint(native))})
			}
		default:
			if err := into.addJSON(row, zone); err != nil {
				return err
			}
		}
	}
	return nil
}

var clickhouseException = regexp.MustCompile(`Code: (\d+)\. DB::\w*Exception: (.*)`)

func (c *clickhouse) failure(status int, body io.Reader) error {
	text, _ := io.ReadAll(io.LimitReader(body, 64<<10)) // the server breaks the connection after an error among rows
	match := clickhouseException.FindStringSubmatch(string(text))
	if match == nil {
		return c.rejected(status)
	}
	code, message, cause := match[1], match[2], errors.New(match[0])
	switch {
	case code == "159":
		return errors.Join(errTimeLimit, cause)
	case code == "516", code == "192", code == "193", code == "194":
		return c.rejected(http.StatusUnauthorized)
	case code == "81":
		return fault.New(fault.Unreachable, "%s has no database %q; correct its name in the URL", "%s 上没有数据库 %q；请更正 URL 中的库名", c.base.Host, c.path).Because(cause)
	case code == "164" && strings.HasPrefix(message, "Cannot modify"), code == "452":
		return fault.New(fault.Unreachable, "the account may not change a setting that exact results need: %.200q; give it readonly = 2, not 1",
			"该账号无权修改保证结果准确所需的设置：%.200q；请将其 readonly 设为 2 而不是 1", message).Because(cause)
	case code == "115":
		return fault.New(fault.Unreachable, "the server lacks a setting: %.200q; upgrade ClickHouse", "服务器缺少某项设置：%.200q；请升级 ClickHouse", message).Because(cause)
	case strings.Contains(strings.ToLower(message), "correlated"):
		return correlated("ClickHouse", cause)
	}
	message, _, _ = strings.Cut(message, ": while executing")
	return refused(message, cause)
}
