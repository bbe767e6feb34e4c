package app

import (
	"cmp"
	"context"
	"time"

	"wenshu/internal/trace"
)

// UnknownWords returns the words of a question that name nothing in its user's skills or data.
func (a *App) UnknownWords(ctx context.Context, r Request) []string {
	r.Progress = func(Stage) {}
	v, err := (&turn{App: a, Request: r}).view(ctx)
	if err != nil || r.Check() != nil {
		return nil // asking it will say why
	}
	return v.linker.Read(r.Question, cmp.Or(r.Now, time.Now()), nil).Unknown
}

// Suppose adds a turn to r's conversation as if a model had answered it with sql, and returns the
// conversation's ID. The SQL is not run: a model is only shown it when it is asked a follow-up.
func (a *App) Suppose(ctx context.Context, r Request, sql string) (conversation string, err error) {
	if err := r.Check(); err != nil {
		return "", err
	}
	t := &turn{App: a, Request: r, answer: r.newAnswer(), memory: memory{SQL: sql}}
	t.answer.Status, t.answer.Route = Answered, SQL
	ctx, steps := trace.Start(ctx)
	id, err := t.begin(ctx)
	if err != nil {
		return "", err
	}
	return t.answer.Conversation, t.finish(ctx, id, steps)
}
