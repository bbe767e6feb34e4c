package llm

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode"

	"wenshu/internal/fault"
)

const maxQuoted = 200 // characters of a provider's message

// failure is why a provider gave no reply, and what might help. The zero of each field means that it will not.
type failure struct {
	err     *fault.Error
	passing bool          // the same request may succeed later
	after   time.Duration // but not before this
	stalled bool          // or with more patience
	ofKey   bool          // another key may succeed now
	ours    bool          // wenshu held the request back or hung up, so it says nothing of the provider
}

var errUnavailable = errors.New("the provider is unavailable")

// Unavailable reports whether a call failed because a provider was down, busy or out of reach.
func Unavailable(err error) bool {
	e, ok := errors.AsType[*fault.Error](err)
	return ok && errors.Is(e.Cause, errUnavailable)
}

func (f *failure) Error() string { return f.err.Error() }
func (f *failure) Unwrap() error { return f.err }

func failureOf(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	return &failure{err: fault.From(err)}
}

func final(en, zh string, args ...any) *failure {
	return &failure{err: fault.New(fault.ModelFailed, en, zh, args...)}
}

func passing(en, zh string, args ...any) *failure {
	return &failure{err: fault.New(fault.ModelFailed, en, zh, args...), passing: true}
}

func badKey(en, zh string, args ...any) *failure {
	return &failure{err: fault.New(fault.ModelAuth, en, zh, args...), ofKey: true}
}

// explain turns the error that ended r into a failure.
func (p *provider) explain(err error, r *reply) *failure {
	refused, ok := errors.AsType[*refusal](err)
	if !ok {
		f := p.explainBreak(err, r)
		f.err.Cause = errors.New(p.quote(err.Error()))
		return f
	}
	f := p.explainRefusal(refused)
	f.err.Cause, f.after = fmt.Errorf("%w: %s", refused, p.quote(refused.body)), refused.retryAfter()
	if should := refused.header.Get("X-Should-Retry"); should != "" {
		f.passing = should == "true"
	}
	return f
}

func (p *provider) explainBreak(err error, r *reply) *failure {
	_, unsent := errors.AsType[*url.Error](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case !unsent && (errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)):
		return &failure{err: Interrupted(err), ours: true}
	case errors.Is(err, errStalled):
		f := passing("the model at %s went silent; ask again, or if it is only slow, raise %s", "%s 的模型长时间没有输出；请重试，若只是较慢，请调大 %s", p.host, p.setting(p.stallKey))
		f.stalled = true
		return f
	case r.thinking() && (errors.Is(err, errTimeout) || errors.Is(err, errTooLong) || errors.Is(err, errLength)):
		return final("the model kept reasoning and gave no answer; set %s to false, or raise %s",
			"模型一直在思考，没有给出回答；请把 %s 设为 false，或调大 %s", p.setting("thinking"), p.setting("timeout"))
	case errors.Is(err, errTimeout):
		return final("the model at %s did not finish its reply in %s; raise %s", "%s 的模型在 %s 内没有答完；请调大 %s", p.host, p.Timeout, p.setting("timeout"))
	case errors.Is(err, errTooLong):
		return final("the model's reply ran past %d KB; use another model", "模型的回复超过了 %d KB；请换一个模型", maxReply>>10)
	case errors.Is(err, errLength):
		return final("the model's reply was cut off at its token limit; raise max_tokens in %s, or the server's context size",
			"模型的回复达到 token 上限而被截断；请调大 %s 中的 max_tokens 或服务端的上下文长度", p.setting("extra_body"))
	case errors.Is(err, errFiltered):
		return filtered()
	case unsent:
		f := passing("cannot reach the model at %s (%s); check %s and that the server is running",
			"无法连接 %s 的模型（%s）；请检查 %s 以及服务是否已启动", p.host, p.quote(innermost(err).Error()), p.setting("base_url"))
		f.passing = !untrusted && !errors.Is(err, http.ErrSchemeMismatch)
		return f
	}
	return passing("the reply from %s was cut off or garbled; ask again", "%s 的回复中断或无法解析，请重试", p.host)
}

func filtered() *failure {
	return final("the provider's content filter stopped the reply; reword the question", "回复被服务商的内容审核拦截；请换个问法")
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
func (p *provider) explainRefusal(r *refusal) *failure {
	said, quota := p.quote(r.message()), r.mentions("insufficient_quota")
	limited := func(f *failure) *failure { f.ofKey = true; return f }
	switch {
	case r.status == http.StatusPaymentRequired || quota && p.profile.quotaIsBalance ||
		r.mentions("insufficient balance", "insufficient_balance", "balance is", "arrearage", "余额", "欠费", `"1113"`, "exceeded_current_quota"):
		return badKey("the account at %s has no balance left; top it up, or use another key", "%s 的账户余额不足；请充值或更换密钥", p.host)
	case quota:
		return limited(passing("the quota at %s is used up; ask again in a minute, and if that fails check the account's balance",
			"%s 的额度已用完；请一分钟后重试，仍不行请检查账户余额", p.host))
	case r.status == http.StatusUnauthorized || r.mentions("invalid_api_key", "api key not valid"):
		return badKey("%s refused the API key; check %s", "%s 拒绝了 API 密钥；请检查 %s", p.host, p.setting("api_key"))
	case r.status == http.StatusTooManyRequests:
		return limited(passing("%s is limiting requests; ask again in a moment", "%s 正在限流，请稍后重试", p.host))
	case noSuchModel.MatchString(r.body):
		return final("%s has no model %q for this key; check %s", "%s 没有此密钥可用的模型 %q；请检查 %s", p.host, p.quote(p.Model), p.setting("model"))
	case r.status == http.StatusForbidden:
		return badKey("%s denied access; check what %s may use, and from where", "%s 拒绝访问；请检查 %s 的权限和适用地区", p.host, p.setting("api_key"))
	case r.mentions("exceed_context_size", "context_length", "context length"):
		return final("the request does not fit the model's context; give the server a larger one", "请求超出了模型的上下文长度；请调大服务端的上下文")
	case r.mentions("content_filter", "data_inspection_failed"):
		return filtered()
	case r.status >= http.StatusInternalServerError || r.status == http.StatusRequestTimeout || r.status == http.StatusOK && r.mentions(`"error":`):
		return passing("%s failed (%s); ask again in a moment", "%s 出错（%s），请稍后重试", p.host, cmp.Or(said, r.Error()))
	case said == "" || r.status == http.StatusNotFound:
		return final("%s did not answer as a streaming chat API (%s); check %s, which often ends in /v1",
			"%s 的响应不是流式对话接口（%s）；请检查 %s，它通常以 /v1 结尾", p.host, r.Error(), p.setting("base_url"))
	}
	return final("%s refused the request (%s); check %s and %s", "%s 拒绝了请求（%s）；请检查 %s 和 %s", p.host, said, p.setting("tools"), p.setting("extra_body"))
}

var (
	noSuchModel = regexp.MustCompile(`(?i)model.{0,80}(not.found|not.exist)|(unknown|invalid|no such).model|模型不存在`)
	keyLike     = regexp.MustCompile(`[\w*+/=.-]{4,}`)
)

// quote makes a provider's text fit to show: short, on one line, and without
// a key or any word that holds one end of it, as a masked key does.
func (p *provider) quote(text string) string {
	const end = 4
	for _, key := range p.keys() {
		if key == "" {
			continue
		}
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
