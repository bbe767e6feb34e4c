package eval

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"

	"wenshu/internal/app"
	"wenshu/internal/fault"
	"wenshu/internal/project"
	"wenshu/internal/sql/policy"
)

// Verdict is how a case came out.
type Verdict string

// The verdicts.
const (
	Right      Verdict = "right"
	Wrong      Verdict = "wrong"
	Unanswered Verdict = "unanswered"
)

// Outcome is one case with its answer.
type Outcome struct {
	Verdict  Verdict     `json:"verdict"`
	ID       string      `json:"id"`
	Kind     string      `json:"kind"`
	DB       string      `json:"db,omitempty"`
	Question string      `json:"question"`
	History  []string    `json:"history,omitempty"`
	Expect   string      `json:"expect"`
	Expected [][]any     `json:"expected,omitempty"`
	SQL      string      `json:"expected_sql,omitempty"`
	Unknown  []string    `json:"unknown,omitempty"` // words of the question that no skill has
	Answer   *app.Answer `json:"answer"`
	Trace    *app.Trace  `json:"trace,omitempty"` // without its copy of the answer
}

// Settled reports whether the case had its chance, which it did not if it failed for want of a model to reach.
func (o Outcome) Settled() bool {
	return o.Answer.Status != app.Failed || o.Trace == nil || !o.Trace.ModelUnavailable()
}

// Runner asks cases. Its state starts empty and is kept in memory, so nothing that an earlier run learnt can help.
type Runner struct {
	Project    *project.Project // may be nil if every case has a database of its own
	Env        project.Env
	Postgres   string // the URL of a server on which to load dumps
	Tape       Tape
	AskHistory bool // even the turns that come with their SQL
	Log        *slog.Logger
	Done       func(Outcome) error
}

// Run asks each case in a conversation of its own, those of one database together, so that their
// prompts share a prefix. It stops at what would fail every case, or make the score meaningless:
// a broken project or reference, or a spent budget.
func (r *Runner) Run(ctx context.Context, cases []Case) error {
	for len(cases) > 0 {
		database := cases[0].database
		same := slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return c.database != database })
		cases = slices.DeleteFunc(slices.Clone(cases), func(c Case) bool { return c.database == database })
		if err := r.runOn(ctx, database, same); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) runOn(ctx context.Context, database string, cases []Case) (err error) {
	p := r.Project
	if database != "" {
		var remove func() error
		p, remove, err = r.bare(ctx, database)
		defer func() { err = cmp.Or(err, remove()) }()
		if err != nil {
			return err
		}
	}
	options := app.Options{Ephemeral: true, Log: r.Log}
	if r.Tape.Record != "" || r.Tape.Replay != "" {
		options.WrapChat = r.Tape.wrap
	}
	if r.Tape.Record != "" && !p.Models.Configured() {
		return fault.New(fault.BadProject, "--record needs a model; set LLM_BASE_URL, LLM_API_KEY and LLM_DEFAULT_MODEL", "--record 需要模型；请设置 LLM_BASE_URL、LLM_API_KEY 和 LLM_DEFAULT_MODEL")
	}
	a, err := app.Open(ctx, p, options)
	if err != nil {
		return err
	}
	defer a.Close()
	for _, c := range cases {
		o, err := r.ask(ctx, a, c)
		if err != nil {
			e := fault.From(err)
			return fault.New(e.Code, "%s: %s", "%s：%s", c.ID, e.Message()).Because(e.Cause)
		}
		if err := r.Done(o); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) ask(ctx context.Context, a *app.App, c Case) (o Outcome, err error) {
	if c.Expect == "rows" && c.Rows == nil {
		if c.Rows, err = reference(ctx, a, c); err != nil {
			return o, err
		}
	}
	o = Outcome{ID: c.ID, Kind: c.Kind, DB: c.DB, Question: c.Question, Expect: c.Expect, Expected: c.Rows, SQL: c.SQL}
	request := app.Request{User: policy.Operator, Now: c.Now}
	for _, earlier := range c.History {
		request.Question, o.History = earlier.Question, append(o.History, earlier.Question)
		if earlier.SQL != "" && !r.AskHistory {
			request.Conversation, err = a.Suppose(ctx, request, c.standard(earlier.SQL))
		} else {
			_, err = r.turn(ctx, a, &request)
		}
		if err != nil {
			return o, err
		}
	}
	request.Question = strings.TrimSpace(c.Question + "\n" + c.Hint)
	if o.Answer, err = r.turn(ctx, a, &request); err != nil {
		return o, err
	}
	o.Verdict = judge(c, o.Answer)
	if o.Answer.Route != app.Direct && c.DB == "" {
		o.Unknown = a.UnknownWords(ctx, request)
	}
	if o.Trace, _ = a.Trace(ctx, request.User, o.Answer.TraceID); o.Trace != nil { // a question that is too long has none
		o.Trace.Answer = nil
	}
	if ctx.Err() != nil {
		return o, fault.New(fault.Cancelled, "cancelled", "已取消")
	}
	return o, nil
}

// turn asks one question, and leaves request in its conversation. An error is one that must stop the run.
func (r *Runner) turn(ctx context.Context, a *app.App, request *app.Request) (*app.Answer, error) {
	answer := a.Ask(ctx, *request)
	request.Conversation = answer.Conversation
	if broken := r.Tape.broken.Load(); broken != nil {
		return nil, *broken
	}
	if slices.Contains([]fault.Code{fault.Cancelled, fault.Unreachable, fault.BadProject, fault.ModelAuth, fault.OverBudget}, answer.Error) {
		return nil, fault.New(answer.Error, "%s", "%s", answer.Text)
	}
	return answer, nil
}

func reference(ctx context.Context, a *app.App, c Case) ([][]any, error) {
	rows, err := a.Reference(ctx, c.Source, c.SQL)
	if err == nil && rows.Truncated {
		err = fault.New(fault.BadCases, "it has more rows than the source's `max_rows`", "行数超过了数据源的 `max_rows`")
	}
	if err != nil {
		e := fault.From(err)
		return nil, fault.New(e.Code, "the reference SQL failed: %s", "参考 SQL 执行失败：%s", e.Message()).Because(e.Cause)
	}
	return rows.JSONRows(), nil
}

func judge(c Case, a *app.Answer) Verdict {
	switch {
	case c.Expect == "clarify" && a.Status == app.Clarify, c.Expect == "decline" && a.Status == app.Declined:
		return Right
	case a.Status != app.Answered:
		return Unanswered
	case c.Expect == "rows" && !a.Truncated && c.accepts(a.Rows):
		return Right
	}
	return Wrong
}
