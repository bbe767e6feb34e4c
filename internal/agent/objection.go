package agent

import (
	"context"
	"errors"
	"slices"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

// objection is a reason not to accept a reply. Its Kind names its text in prompts/repair.tmpl.
type objection struct {
	Kind         string
	Word, Detail string `json:",omitempty"`
	Excusable    bool   `json:",omitempty"` // a gloss of Word would answer it

	soft   bool      // it is a doubt: if the model stands by its reply, that is accepted
	slight bool      // and it is not worth a call to ask
	note   lang.Text // what the user is then told, or the reason to give up
	err    error     // of the compiler or the door
}

// insist returns the objections that stand, and the notes of the rest. A soft one stands only
// the first time, and only if the model has a try left to answer it.
func (s *state) insist(objections []objection) (standing []objection, notes []lang.Text) {
	for _, o := range objections {
		if key := o.Kind + o.Word; !o.soft || !o.slight && !slices.Contains(s.raised, key) && s.refusals < maxRefusals-1 {
			standing, s.raised = append(standing, o), append(s.raised, key)
		} else if o.note != (lang.Text{}) && !slices.Contains(notes, o.note) {
			notes = append(notes, o.note)
		}
	}
	return standing, notes
}

// objected returns the first objection of one of the kinds, or nil.
func (s *state) objected(kinds ...string) *objection {
	if i := slices.IndexFunc(s.objections, func(o objection) bool { return slices.Contains(kinds, o.Kind) }); i >= 0 {
		return &s.objections[i]
	}
	return nil
}

// concede ends a run in which no reply was accepted. Where the objections show that
// the question is at fault, and not the model, code asks back or declines.
func (s *state) concede(context.Context) error {
	if o := s.objected("refused", "absent"); o != nil {
		s.outcome.Decline = o.note.In(s.lang())
		return nil
	}
	if o := s.objected("unknown", "vague", "undefined", "echo"); o != nil {
		if s.outcome = s.askBack(); o.Kind == "undefined" {
			s.outcome = s.askAbout(o.Word)
		}
		return nil
	}
	first := s.objections[0]
	cause := lang.Text{En: "its query did not match the question", Zh: "它写的查询与问题不符"}
	switch {
	case first.Kind == "text" || first.Kind == "tool":
		return fault.New(fault.ModelFailed, "the model did not call a tool as asked; set model.tools to text or schema, or use a stronger model",
			"模型没有按要求调用工具；请把 model.tools 设为 text 或 schema，或改用更强的模型")
	case fault.Is(first.err, fault.Unanswerable, fault.NeedsPeriod, fault.Timeout, fault.TooBig):
		cause = fault.From(first.err).Text // these quote no text of the model's
	case first.Kind == "reviewer":
		cause = lang.Text{En: "its SQL did not pass review", Zh: "它写的 SQL 没有通过复核"}
	case first.err != nil || first.Kind == "invalid" || first.Kind == "json":
		cause = lang.Text{En: "its query was not valid", Zh: "它写的查询无效"}
	}
	tries := lang.Textf("failed %d times", "尝试了 %d 次都没有成功", s.refusals+s.reviews)
	if s.repeats() {
		tries = lang.Text{En: "repeated a call that had been refused", Zh: "重复了已被退回的调用"}
	}
	return fault.New(fault.ModelFailed, "the model %s (%s); reword the question, or use a stronger model", "模型%s（%s）；请换个问法，或改用更强的模型", tries, cause).
		Because(errors.New(clip(compact(s.objections), maxQuery)))
}
