package source

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"wenshu/internal/fault"
	"wenshu/internal/table"
)

// stopTimeout bounds a request that stops a query or ends its transaction.
const stopTimeout = 2 * time.Second

// endpoint is a server that takes SQL over HTTP and gives rows as JSON. Requests
// go to its address alone: through no proxy, and after no redirect.
type endpoint struct {
	product        string
	base           url.URL
	user, password string
	path           string // of the source's URL, with no slash at either end
	transport      *http.Transport
}

// newEndpoint reads SCHEME://USER:PASSWORD@HOST:PORT/PATH?tls=true. It is nil if the URL is anything else.
func newEndpoint(product, raw, port, tlsPort string) *endpoint {
	u, err := url.Parse(raw)
	if err != nil || !plainURL.MatchString(raw) || u.Hostname() == "" {
		return nil
	}
	e := &endpoint{product: product, user: u.User.Username(), path: strings.Trim(u.Path, "/")}
	e.password, _ = u.User.Password()
	switch u.RawQuery {
	case "", "tls=false":
		e.base.Scheme = "http"
	case "tls=true":
		e.base.Scheme, port = "https", tlsPort
	default:
		return nil
	}
	e.base.Host = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
	e.transport = &http.Transport{
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		MaxIdleConnsPerHost: 8,
		IdleConnTimeout:     2 * time.Second, // before the server closes it, as a POST is not sent twice
	}
	return e
}

func malformedURL(form string) error {
	return fault.New(fault.BadProject,
		"the URL is malformed; write %s, with any @ / ? # or %% in the password percent-encoded",
		"URL 格式有误；请写成 %s，密码中的 @ / ? # %% 须做百分号编码", form)
}

func (e *endpoint) close() { e.transport.CloseIdleConnections() }

// send makes a request for target, a path with its query.
func (e *endpoint) send(ctx context.Context, method, target string, header http.Header, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, e.base.String()+target, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header.Clone()
	request.Header.Set("User-Agent", "wenshu")
	request.SetBasicAuth(e.user, e.password)
	return e.transport.RoundTrip(request)
}

// explain turns the error of a query that ran under ctx into a fault, unless it is one.
func (e *endpoint) explain(ctx context.Context, err error) error {
	_, explained := errors.AsType[*fault.Error](err)
	_, unknownHost := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	dial, _ := errors.AsType[*net.OpError](err)
	switch {
	case err == nil || explained || errors.Is(err, errTimeLimit):
		return err
	case unknownHost:
		return fault.New(fault.Unreachable, "the host %q cannot be found; correct it in the URL", "找不到主机 %q；请更正 URL", e.base.Hostname()).Because(err)
	case untrusted || notTLS:
		return fault.New(fault.Unreachable, "no secure connection to %s could be made; check the port, and that this machine trusts the server's certificate",
			"无法与 %s 建立安全连接；请检查端口，并确认本机信任服务器的证书", e.base.Host).Because(err)
	case ctx.Err() != nil && (dial == nil || dial.Op != "dial"):
		return errors.Join(errTimeLimit, err)
	}
	return fault.New(fault.Unreachable, "%s does not answer at %s; check that it is running, and the host, the HTTP port and tls in the URL",
		"%[2]s 上的 %[1]s 没有响应；请确认它已启动，并检查 URL 中的主机、HTTP 端口和 tls", e.product, e.base.Host).Because(err)
}

// rejected explains a reply that does not come from the engine's SQL layer.
func (e *endpoint) rejected(status int) error {
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		return fault.New(fault.Unreachable, "%s refused user %q; correct the user and password in the URL",
			"%s 拒绝了用户 %q；请更正 URL 中的用户名和密码", e.base.Host, e.user)
	}
	return fmt.Errorf("HTTP status %d", status)
}

// exactJSON returns a decoder that keeps every digit.
func exactJSON(r io.Reader) *json.Decoder {
	decoder := json.NewDecoder(r)
	decoder.UseNumber()
	return decoder
}

// addJSON parses a row of JSON values in place, and keeps it.
func (c *collector) addJSON(row []any, zone *time.Location) error {
	if len(row) != len(c.Columns) {
		return fmt.Errorf("a row has %d values for %d columns", len(row), len(c.Columns))
	}
	for i, value := range row {
		var err error
		if row[i], err = jsonCell(value, c.Columns[i].Type, zone); err != nil {
			return unreadable(c.Columns[i].Name, err)
		}
	}
	c.add(row)
	return nil
}

// jsonCell parses a value. A timestamp that ends in an offset or a zone's name is an instant, and is read in zone.
func jsonCell(value any, t table.Type, zone *time.Location) (any, error) {
	if value == nil || t == table.Bool {
		return value, nil
	}
	s, isText := value.(string)
	if !isText {
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		s = string(encoded)
	}
	switch t {
	case table.Int:
		d, err := decimal.NewFromString(s)
		return integer(d), err
	case table.Decimal:
		return decimal.NewFromString(s)
	case table.Float:
		f, err := strconv.ParseFloat(s, 64)
		return float(f), err
	case table.Date:
		return time.Parse(time.DateOnly, s)
	case table.Timestamp:
		if !strings.HasSuffix(s, "Z") && strings.Count(s, " ") < 2 {
			return time.Parse(time.DateTime, s)
		}
		instant, err := parseInstant(s)
		return wallClock(instant, zone), err
	}
	return s, nil
}

func parseInstant(s string) (time.Time, error) {
	at := strings.LastIndex(s, " ")
	if at < 0 {
		return time.Parse(time.RFC3339, s)
	}
	if zone, err := time.LoadLocation(s[at+1:]); err == nil {
		return time.ParseInLocation(time.DateTime, s[:at], zone)
	}
	return time.Parse(time.DateTime+" -07:00", s)
}
