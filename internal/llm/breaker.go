package llm

import (
	"sync"
	"time"
)

// After breakAfter passing failures in a row, a provider is sent one request every breakFor. Under load
// that many come in an instant, so until an outage is older than a blip it is probed sooner, and calls wait for it.
const (
	breakAfter = 10
	breakFor   = 15 * time.Second
	blip       = 5 * time.Second
	blipProbe  = time.Second
)

// breaker follows a provider's run of failures. Unlike failsafe's, it lets a try count for neither side.
type breaker struct {
	mu       sync.Mutex
	failures int
	since    time.Time // the first of them
	last     *failure
	probeAt  time.Time
	probing  bool
}

func (b *breaker) isBlip() bool { return time.Since(b.since) < blip }

// admit lets a try go ahead, to be followed by record, or says why it may not.
func (b *breaker) admit() (isProbe bool, refused *failure) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.failures < breakAfter:
		return false, nil
	case !b.probing && !time.Now().Before(b.probeAt):
		b.probing = true
		return true, nil
	}
	f := final("the model keeps failing, and is left alone for up to %s: %s", "模型连续失败，暂停调用至多 %s：%s", breakFor, b.last.err.Text)
	f.passing, f.err.Cause = b.isBlip(), errUnavailable
	return false, f
}

// record takes the outcome of a try: nil for a reply.
func (b *breaker) record(isProbe bool, f *failure) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if isProbe {
		b.probing = false
	}
	switch {
	case f != nil && f.ours:
	case f == nil || !f.passing || f.after > 0 && f.after <= maxRetryAfter: // one that names a short wait is only busy
		b.failures = 0
	default:
		if b.failures++; b.failures == 1 {
			b.since = time.Now()
		}
		wait := breakFor
		if b.isBlip() {
			wait = blipProbe
		}
		if b.last = f; isProbe || b.failures == breakAfter {
			b.probeAt = time.Now().Add(wait)
		}
	}
}
