package app

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/llm"
	"wenshu/internal/project"
	"wenshu/internal/sql/policy"
	"wenshu/internal/store"
)

// meter books a request's expected use before it is sent, so that requests in flight
// count against the budgets too, and corrects the entry afterwards.
func (t *turn) meter(budgets []project.Budget) llm.Meter {
	return func(ctx context.Context, expected llm.Spend) (func(llm.Spend), error) {
		ctx, today := context.WithoutCancel(ctx), t.today()
		account := store.Account{Day: today.Format(time.DateOnly), User: t.User.Name, Roles: t.User.Roles, Model: expected.Model}
		var limits []store.Limit
		for _, b := range budgetsOf(t.User, budgets) {
			limits = append(limits, store.Limit{Scope: scopeOf(b, today), Check: func(total store.Amount) error {
				// A free model still serves when the money is spent.
				if b.Tokens != nil && total.Tokens() > *b.Tokens || b.Cost != nil && expected.Cost > 0 && total.Cost > *b.Cost {
					return overBudget(b)
				}
				return nil
			}})
		}
		if limits != nil && t.unsaved != nil { // no one knows what has been spent
			return nil, t.unsaved
		}
		booked := amountOf(expected)
		if err := t.store.Book(ctx, account, booked, limits...); err != nil {
			if limits != nil {
				return nil, err
			}
			booked = store.Amount{}
		}
		return func(spent llm.Spend) {
			t.answer.Usage.Cost, t.answer.Usage.Model = math.Round((t.answer.Usage.Cost+spent.Cost)*1e9)/1e9, spent.Model
			if err := t.store.Book(ctx, account, amountOf(spent).Minus(booked)); err != nil {
				t.log.Error("a model's usage is not recorded", "trace_id", t.answer.TraceID, "cause", err)
			}
		}, nil
	}
}

// today goes by the clock, never by a request's Now, which the asker chooses.
func (a *App) today() time.Time { return time.Now().In(a.project.Calendar.Zone()) }

func amountOf(s llm.Spend) store.Amount {
	a := store.Amount{Calls: 1, PromptTokens: s.PromptTokens, CachedTokens: s.CachedTokens, CompletionTokens: s.CompletionTokens, Cost: s.Cost}
	if s.Estimated {
		a.EstimatedCalls = 1
	}
	return a
}

// budgetsOf returns the budgets that cover a user, with the user's name for "*".
func budgetsOf(u policy.User, budgets []project.Budget) (own []project.Budget) {
	for _, b := range budgets {
		if b.User == project.EachUser && !hasOwn(u.Name, b.Per, budgets) {
			b.User = u.Name
		}
		if (b.User == "" || b.User == u.Name) && (b.Role == "" || slices.Contains(u.Roles, b.Role)) {
			own = append(own, b)
		}
	}
	return own
}

func hasOwn(user, per string, budgets []project.Budget) bool {
	return user != "" && slices.ContainsFunc(budgets, func(b project.Budget) bool { return b.User == user && b.Per == per })
}

func scopeOf(b project.Budget, today time.Time) store.Scope {
	since := today.Format(time.DateOnly)
	if b.Per == "month" {
		since = today.Format("2006-01") + "-01"
	}
	return store.Scope{Since: since, User: b.User, Role: b.Role}
}

func overBudget(b project.Budget) error {
	whose := lang.Text{En: "the project's", Zh: "本项目"}
	if b.User != "" {
		whose = lang.Text{En: "your", Zh: "您"}
	} else if b.Role != "" {
		whose = lang.Textf("the role %s's", "角色 %s ", b.Role)
	}
	when, next := lang.Text{En: "today", Zh: "今天"}, lang.Text{En: "tomorrow", Zh: "明天"}
	if b.Per == "month" {
		when, next = lang.Text{En: "this month", Zh: "本月"}, lang.Text{En: "next month", Zh: "下个月"}
	}
	return fault.New(fault.OverBudget, "%s model budget for %s has too little left; use words that need no model, ask again %s, or have `budgets` in wenshu.yaml raised",
		"%s%s的模型预算不足；请改用无需模型的问法、%s再试，或请管理员调高 wenshu.yaml 中的 `budgets`", whose, when, next)
}

// Spending is the use of models since a day, and the state of the budgets.
type Spending struct {
	Since   string                  `json:"since"`
	Total   store.Amount            `json:"total"`
	Users   map[string]store.Amount `json:"users"`
	Roles   map[string]store.Amount `json:"roles"`
	Models  map[string]store.Amount `json:"models"`
	Budgets []BudgetUse             `json:"budgets"`
}

// BudgetUse is a budget, and what has been used in its present period.
type BudgetUse struct {
	project.Budget
	Used store.Amount `json:"used"`
}

// Spending reports everyone's use of models from a day on, which is YYYY-MM-DD or "" for the first of this month.
func (a *App) Spending(ctx context.Context, since string) (Spending, error) {
	today, err := a.today(), a.unsaved
	totals := func(in store.Scope, by store.Grouping) (found map[string]store.Amount) {
		if err == nil {
			found, err = a.store.Totals(ctx, in, by)
		}
		return found
	}
	in := store.Scope{Since: since}
	if since == "" {
		in = scopeOf(project.Budget{Per: "month"}, today)
	}
	s := Spending{in.Since, totals(in, store.Overall)[""], totals(in, store.ByUser), totals(in, store.ByRole), totals(in, store.ByModel), []BudgetUse{}}
	budgets := a.serving().Budgets
	for _, b := range budgets {
		if b.User != project.EachUser {
			s.Budgets = append(s.Budgets, BudgetUse{b, totals(scopeOf(b, today), store.Overall)[""]})
			continue
		}
		users := totals(scopeOf(project.Budget{Per: b.Per}, today), store.ByUser)
		if len(users) == 0 {
			s.Budgets = append(s.Budgets, BudgetUse{Budget: b})
		}
		for _, name := range slices.Sorted(maps.Keys(users)) {
			if own := b; !hasOwn(name, b.Per, budgets) {
				own.User = name
				s.Budgets = append(s.Budgets, BudgetUse{own, users[name]})
			}
		}
	}
	return s, err
}
