package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"wenshu/internal/fault"
)

const (
	maxErrorBody = 16 << 10
	maxStream    = 32 << 20 // a chunk wraps each token in a few hundred bytes
	maxQuoted    = 200      // characters of a provider's message
)

// refusal is what an endpoint sent in place of a reply. The body may echo the key.
type refusal struct {
	status int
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
		Error   json.RawMessage
	}
	var inner struct{ Message string }
	var plain string
	// Each of these fails on the shapes that the others read.
	_ = json.Unmarshal([]byte(r.body), &body)
	_ = json.Unmarshal(body.Error, &inner)
	_ = json.Unmarshal(body.Error, &plain)
	return cmp.Or(inner.Message, plain, body.Message)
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
	return nil, &refusal{response.StatusCode, string(body)}
}

func failed(en, zh string, args ...any) *fault.Error {
	return fault.New(fault.ModelFailed, en, zh, args...)
}

// explain turns the error that ended r into a fault.
func (c *Client) explain(err error, r *reply) error {
	if event, ok := errors.AsType[*ssestream.StreamError](err); ok {
		err = &refusal{http.StatusOK, string(event.Event.Data)}
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return c.explainRefusal(refused).Because(fmt.Errorf("%w: %s", refused, c.quote(refused.body)))
	}
	return c.explainBreak(err, r).Because(errors.New(c.quote(err.Error())))
}

func (c *Client) explainBreak(err error, r *reply) *fault.Error {
	_, unsent := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		return Interrupted(err)
	case r.thinking() && (errors.Is(err, errTimeout) || errors.Is(err, errTooLong) || errors.Is(err, errLength)):
		return failed("the model kept reasoning and gave no answer; turn its thinking off in model.extra_body, or raise model.timeout",
			"模型一直在思考，没有给出回答；请在 model.extra_body 中关闭思考，或调大 model.timeout")
	case errors.Is(err, errTimeout):
		return failed("the model at %s did not finish its reply in %s; ask again, or raise model.timeout",
			"%s 的模型在 %s 内没有答完；请重试，或调大 model.timeout", c.host, c.config.Timeout)
	case errors.Is(err, errTooLong):
		return failed("the model's reply ran past %d KB; use another model", "模型的回复超过了 %d KB；请换一个模型", maxReply>>10)
	case errors.Is(err, errLength):
		return failed("the model's reply was cut off at its token limit; raise max_tokens in model.extra_body, or the server's context size",
			"模型的回复达到 token 上限而被截断；请调大 model.extra_body 中的 max_tokens 或服务端的上下文长度")
	case errors.Is(err, errFiltered):
		return failed("the provider's content filter stopped the reply; reword the question", "回复被服务商的内容审核拦截；请换个问法")
	case unsent:
		return failed("cannot reach the model at %s (%s); check model.base_url (LLM_BASE_URL) and that the server is running",
			"无法连接 %s 的模型（%s）；请检查 model.base_url（LLM_BASE_URL）以及服务是否已启动", c.host, c.quote(innermost(err).Error()))
	}
	return failed("the reply from %s was cut off or garbled; ask again", "%s 的回复中断或无法解析，请重试", c.host)
}

// Interrupted returns the fault for the error of a context that ended before the model had answered.
func Interrupted(err error) *fault.Error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "time ran out while waiting for the model; ask again", "等待模型时超时，请重试")
	}
	return fault.New(fault.Cancelled, "cancelled while waiting for the model", "等待模型时已取消")
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// explainRefusal goes by the body before the status: a spent balance may come as 400, 402, 403 or 429.
func (c *Client) explainRefusal(r *refusal) *fault.Error {
	said := c.quote(r.message())
	switch {
	case r.status == http.StatusPaymentRequired || r.mentions("insufficient balance", "insufficient_balance", "balance is", "arrearage", "余额", "欠费", `"1113"`, "exceeded_current_quota"):
		return fault.New(fault.ModelAuth, "the account at %s has no balance left; top it up, or use another key", "%s 的账户余额不足；请充值或更换密钥", c.host)
	case r.mentions("insufficient_quota"): // a spent account at one provider, a limit per minute at another
		return failed("the quota at %s is used up; ask again in a minute, and if that fails check the account's balance",
			"%s 的额度已用完；请一分钟后重试，仍不行请检查账户余额", c.host)
	case r.status == http.StatusUnauthorized || r.mentions("invalid_api_key", "api key not valid"):
		return fault.New(fault.ModelAuth, "%s refused the API key; check model.api_key (LLM_API_KEY)", "%s 拒绝了 API 密钥；请检查 model.api_key（LLM_API_KEY）", c.host)
	case noSuchModel.MatchString(r.body):
		return failed("%s has no model %q for this key; check model.model (LLM_DEFAULT_MODEL)",
			"%s 没有此密钥可用的模型 %q；请检查 model.model（LLM_DEFAULT_MODEL）", c.host, c.quote(c.config.Model))
	case r.status == http.StatusForbidden:
		return fault.New(fault.ModelAuth, "%s denied access; check what model.api_key (LLM_API_KEY) may use, and from where",
			"%s 拒绝访问；请检查 model.api_key（LLM_API_KEY）的权限和适用地区", c.host)
	case r.mentions("exceed_context_size", "context_length", "context length"):
		return failed("the request does not fit the model's context; give the server one of 4,096 tokens or more", "请求超出了模型的上下文长度；请把服务端的上下文调到 4096 个 token 以上")
	case r.status == http.StatusTooManyRequests:
		return failed("%s is limiting requests; ask again in a moment", "%s 正在限流，请稍后重试", c.host)
	case r.status >= http.StatusInternalServerError || r.status == http.StatusOK && said != "":
		return failed("%s failed (%s); ask again in a moment", "%s 出错（%s），请稍后重试", c.host, cmp.Or(said, r.Error()))
	case said == "" || r.status == http.StatusNotFound:
		return failed("%s did not answer as a streaming chat API (%s); check model.base_url (LLM_BASE_URL), which often ends in /v1",
			"%s 的响应不是流式对话接口（%s）；请检查 model.base_url（LLM_BASE_URL），它通常以 /v1 结尾", c.host, r.Error())
	}
	return failed("%s refused the request (%s); check that the model can call tools, and model.extra_body",
		"%s 拒绝了请求（%s）；请确认模型支持工具调用，并检查 model.extra_body", c.host, said)
}

var (
	noSuchModel = regexp.MustCompile(`(?i)model.{0,80}(not.found|not.exist)|(unknown|invalid|no such).model|模型不存在`)
	keyLike     = regexp.MustCompile(`[\w*+/=.-]{4,}`)
)

// quote makes a provider's text fit to show: short, on one line, and without
// the key or any word that holds one end of it, as a masked key does.
func (c *Client) quote(text string) string {
	const end = 4
	if key := c.config.APIKey; key != "" {
		text = keyLike.ReplaceAllStringFunc(strings.ReplaceAll(text, key, "[key]"), func(word string) string {
			if len(key) > 2*end && (strings.Contains(word, key[:end+1]) || strings.Contains(word, key[len(key)-end:])) {
				return "[key]"
			}
			return word
		})
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	return fmt.Sprintf("%.*s", maxQuoted, strings.Join(words, " "))
}
