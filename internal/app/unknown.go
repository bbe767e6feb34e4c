package app

import (
	"cmp"
	"context"
	"time"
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
