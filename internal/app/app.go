// Package app holds the use cases that every interface shares: ask a question,
// check a project. It wires the linker, the compiler, the agent and the door
// together, and is the only package that knows the path of a question.
package app

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/llm"
	"wenshu/internal/project"
	"wenshu/internal/query"
	"wenshu/internal/source"
	"wenshu/internal/sql/policy"
	"wenshu/internal/store"
	"wenshu/internal/table"
)

const (
	stateDir     = ".wenshu"
	defaultCache = 30 * time.Second
)

// App is an open project. It is safe for concurrent use.
type App struct {
	project *project.Project
	sources map[string]*source.DB
	door    *query.Door
	store   *store.Store
	unsaved error // why the store is in memory, though it should not be
	reuse   bool  // the queries of earlier answers
	log     *slog.Logger

	models   models
	wrapChat func(llm.Chat) llm.Chat

	mu    sync.Mutex
	views map[string]*viewSlot // by scope
}

// Options are the choices that a project's files do not make.
type Options struct {
	Ephemeral bool         // keep state in memory, not in .wenshu/
	Cache     bool         // reuse recent results and the queries of earlier answers. Leave it off to measure speed or accuracy
	Log       *slog.Logger // gets the causes of failures; nil discards them

	// WrapChat, if set, stands between questions and the model, which need not be configured. Its replies are counted and traced.
	WrapChat func(llm.Chat) llm.Chat
}

// Open opens a project. It connects to nothing yet. If the state cannot be
// opened, questions are still answered, with a note that they are not saved.
func Open(ctx context.Context, p *project.Project, options Options) (*App, error) {
	a := &App{project: p, sources: map[string]*source.DB{}, reuse: options.Cache, log: options.Log, wrapChat: options.WrapChat, views: map[string]*viewSlot{}}
	if a.log == nil {
		a.log = slog.New(slog.DiscardHandler)
	}

	var problems fault.Problems
	var sources []*source.DB
	for _, s := range p.Sources {
		db, err := source.Open(s.Name, s.URL, source.Options{
			Zone: p.Calendar.Zone(), Dir: p.Dir, Timeout: s.Timeout, MaxRows: s.MaxRows, MaxConcurrent: s.MaxConcurrent, MaxCost: s.MaxCost,
		})
		if err != nil {
			problems.Add(s.Place, err)
			continue
		}
		a.sources[s.Name], sources = db, append(sources, db)
	}
	a.door = query.New(sources...)
	a.door.Policy = p.Policy
	if options.Cache {
		ttl := map[string]time.Duration{}
		for _, s := range p.Sources {
			ttl[s.Name] = *cmp.Or(s.Cache, new(defaultCache))
		}
		a.door.Cache(ttl)
	}
	err := problems.Err()
	if err == nil && !options.Ephemeral {
		a.store, a.unsaved = store.Open(ctx, filepath.Join(p.Dir, stateDir))
	}
	if err == nil && a.store == nil {
		a.store, err = store.Open(ctx, "")
	}
	if err != nil {
		a.door.Close()
		return nil, err
	}
	return a, nil
}

// Close releases the sources and the state.
func (a *App) Close() error {
	a.door.Close()
	return a.store.Close()
}

// Reference runs the operator's own SQL, read-only, in the source's native
// dialect. It is the oracle of an evaluation, so it must not share the door's
// stages. An empty name means the first source.
func (a *App) Reference(ctx context.Context, sourceName, sql string) (*table.Table, error) {
	if sourceName == "" {
		sourceName = a.project.Sources[0].Name
	}
	db := a.sources[sourceName]
	if db == nil {
		return nil, fault.New(fault.BadProject, "there is no source %q", "没有数据源 %q", sourceName).Suggest(sourceName, slices.Collect(maps.Keys(a.sources)))
	}
	return db.Native(ctx, sql)
}

// Samples returns a few of the skills' sample questions: for a restricted user, of those that they can ask.
func (a *App) Samples(ctx context.Context, u policy.User) []string {
	const most = 6
	model, fits := a.project.Skills, func(string) bool { return true }
	if !u.IsAdmin() {
		v, err := (&turn{App: a, Request: Request{User: u, Progress: func(Stage) {}}}).view(ctx)
		if err != nil {
			return nil // the first question will say why
		}
		model, fits = v.model, func(text string) bool { return v.linker.Read(text, time.Now(), nil).Query != nil }
	}
	var samples []string
	for _, s := range model.Skills {
		for _, q := range s.Questions {
			if fits(q.Text) {
				samples = append(samples, q.Text)
			}
		}
	}
	return samples[:min(len(samples), most)]
}
