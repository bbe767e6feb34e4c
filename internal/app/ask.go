package app

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"strings"
	"time"
	"unicode/utf8"

	"wenshu/internal/agent"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/metric"
	"wenshu/internal/sql/policy"
	"wenshu/internal/store"
	"wenshu/internal/trace"
)

// The limits of a request, in characters.
const (
	MaxQuestion     = 2000
	maxConversation = 128
)

// historyTurns is how many earlier turns a model may be shown.
const historyTurns = 12

// Stage is a step that a question is waiting on.
type Stage string

// The stages that can take time.
const (
	Indexing Stage = "indexing"
	Thinking Stage = "thinking"
	Querying Stage = "querying"
)

// Request is a question.
type Request struct {
	User         policy.User
	Question     string
	Conversation string      // empty starts a new one
	Now          time.Time   // zero means the clock
	Lang         lang.Lang   // of the answer, if neither the question nor the one before it has letters
	Fresh        bool        // ask the model, even if this question has been answered before
	Progress     func(Stage) // may be nil
}

// turn is one question on its way to an answer.
type turn struct {
	*App
	Request
	answer  *Answer
	history []agent.Exchange
	memory  memory
	waited  time.Duration // for sources
}

// memory is what a turn leaves for the next. It is stored as JSON.
type memory struct {
	link.Turn
	Reply  string        `json:"reply,omitempty"` // a question asked back
	SQL    string        `json:"sql,omitempty"`   // as a model wrote it
	Recipe *agent.Recipe `json:"recipe,omitempty"`
}

// Ask answers a question. Every outcome, failure included, is an Answer.
func (a *App) Ask(ctx context.Context, r Request) *Answer {
	started := time.Now()
	if r.Now.IsZero() {
		r.Now = started
	}
	if r.Progress == nil {
		r.Progress = func(Stage) {}
	}
	if err := r.Check(); err != nil {
		return r.refuse(err)
	}
	t := &turn{App: a, Request: r, answer: r.newAnswer()}
	ctx, steps := trace.Start(ctx)
	recording := context.WithoutCancel(ctx) // a cancelled turn is recorded like any other
	id, err := t.begin(recording)
	if err != nil {
		t.fail(err)
		return t.answer
	}
	if err := t.run(ctx); err != nil {
		t.fail(err)
	}
	t.answer.Timing = Timing{milliseconds(time.Since(started)), milliseconds(t.waited)}
	if err := t.finish(recording, id, steps); err != nil {
		t.noteUnsaved(err)
	}
	t.answer.Timing.Total = milliseconds(time.Since(started))
	return t.answer
}

// Check returns why no project could answer r, if there is such a reason.
func (r Request) Check() error {
	switch {
	case len(r.Question) > utf8.UTFMax*MaxQuestion || utf8.RuneCountInString(r.Question) > MaxQuestion:
		return fault.New(fault.BadQuestion, "the question is too long; keep it within %d characters", "问题太长，请缩短到 %d 字以内", MaxQuestion)
	case strings.TrimSpace(r.Question) == "":
		return fault.New(fault.BadQuestion, "the question is empty; ask for a metric and a period", "问题是空的；请输入要查的指标和期间")
	case !utf8.ValidString(r.Question):
		return fault.New(fault.BadQuestion, "the question is not UTF-8 text; set the terminal or file to UTF-8", "问题不是 UTF-8 文本；请把终端或文件的编码设为 UTF-8")
	case utf8.RuneCountInString(r.Conversation) > maxConversation || !utf8.ValidString(r.Conversation):
		return fault.New(fault.BadQuestion, "the conversation ID must be UTF-8 text of at most %d characters", "会话 ID 须是不超过 %d 个字符的 UTF-8 文本", maxConversation)
	}
	return nil
}

func newID() string { return strings.ToLower(rand.Text()[:16]) }

func (t *turn) fail(err error) {
	t.answer.fail(err)
	if cause := fault.From(err).Cause; cause != nil {
		t.log.Error(string(t.answer.Error), "trace_id", t.answer.TraceID, "cause", cause)
	}
}

func (t *turn) noteUnsaved(why error) {
	note := lang.Textf("This conversation is not saved: %s", "本次会话不会保存：%s", fault.From(why).Message())
	t.answer.Notes = append(t.answer.Notes, note.In(t.answer.Lang))
}

// begin loads the conversation and records the question.
func (t *turn) begin(ctx context.Context) (id int64, err error) {
	var earlier []store.Turn
	if t.Conversation == "" {
		t.answer.Conversation = newID()
	} else if earlier, err = t.store.Recent(ctx, t.User.Name, t.Conversation, historyTurns); err != nil {
		return 0, err
	}
	if t.unsaved != nil && earlier == nil {
		if t.Conversation != "" { // without its earlier turns, a follow-up could be misread
			return 0, t.unsaved
		}
		t.noteUnsaved(t.unsaved)
	}
	for _, e := range earlier {
		t.answer.Lang = t.answer.Lang.Unless(e.Question).Unless(t.Question)
		var m memory
		_ = json.Unmarshal(e.Memory, &m) // an interrupted turn has none
		t.history = append(t.history, agent.Exchange{Question: e.Question, Reply: m.Reply, Query: m.Query, Focus: m.Focus, SQL: m.SQL})
	}
	return t.store.Begin(ctx, store.Turn{Owner: t.User.Name, Conversation: t.answer.Conversation, TraceID: t.answer.TraceID, AskedAt: t.Now, Question: t.Question})
}

func (t *turn) finish(ctx context.Context, id int64, steps *trace.Recorder) error {
	if t.answer.Status == Clarify {
		t.memory.Reply = t.answer.Text
	}
	if err := t.save(ctx, id, t.answer, t.memory, steps); err != nil || t.memory.Recipe == nil || t.answer.Status != Answered {
		return err
	}
	return t.store.Remember(ctx, id, t.recallKey())
}

// recoverInto, when deferred, turns a panic into an error, so that one question cannot end the process.
func recoverInto(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
	}
}

// run takes the question down the direct route or, failing that, the model's.
func (t *turn) run(ctx context.Context) (err error) {
	defer recoverInto(&err)
	v, err := t.view(ctx)
	if err != nil {
		return err
	}
	var last *link.Turn
	if n := len(t.history); n > 0 {
		last = &link.Turn{Query: t.history[n-1].Query, Focus: t.history[n-1].Focus}
	}
	if err := v.refuseHidden(t.Question, t.Now); err != nil {
		return err
	}
	reading := v.linker.Read(t.Question, t.Now, last)
	if q := reading.Query; q != nil {
		plan, err := metric.Compile(v.model, t.project.Calendar, t.Now, *q)
		// The reader understood every word, so "that cannot be computed" is the answer.
		if err == nil || fault.Is(err, fault.NeedsPeriod) || fault.Is(err, fault.Unanswerable) && q.Metrics != nil {
			t.answer.Route, t.answer.Query, t.memory.Query = Direct, q, q
			if slip := reading.Slip; slip.Typed != "" {
				t.answer.Notes = append(t.answer.Notes, lang.Textf("%q was read as %q.", "已把“%s”理解为“%s”。", slip.Typed, slip.Meant).In(t.answer.Lang))
			}
			if err != nil {
				return err
			}
			return t.execute(ctx, v, plan)
		}
	}
	if err := v.fault(""); err != nil { // the unknown words may be that source's values
		return err
	}
	if !t.HasModel() {
		t.needModel(v, reading)
		return nil
	}
	return t.askModel(ctx, v, reading)
}
