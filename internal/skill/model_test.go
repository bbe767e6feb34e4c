package skill_test

import (
	"fmt"
	"testing"

	"wenshu/internal/period"
	"wenshu/internal/skill"
)

func TestKinds(t *testing.T) {
	const model = `
tables:
  staff: {key: id, joins: {teams: team_id}}
  teams: {key: id, joins: {staff: leader_id}}
  orders: {key: id, time: day}
  items: {key: id, time: orders.day, joins: {orders: order_id}}
metrics:
  sum: {table: items, sql: sum(n)}
  distinct: {table: items, sql: count(distinct sku)}
  m: {%s}`
	for definition, want := range map[string]skill.Kind{
		"table: items, sql: count(*)":                           skill.Sum,
		"table: items, sql: count(distinct id)":                 skill.Sum,
		"table: items, sql: -sum(n) / 100 + 2 * count(n)":       skill.Sum,
		"table: items, sql: 'coalesce(sum(n), 0)'":              skill.Sum,
		"table: items, sql: cast(sum(n) as double precision)":   skill.Sum,
		"table: items, sql: count(distinct order_id)":           skill.Events,
		"table: items, sql: count(distinct orders.id)":          skill.Events,
		"table: items, sql: count(distinct order_id), time: at": skill.Distinct,
		"table: staff, sql: count(distinct teams.leader_id)":    skill.Distinct,
		"table: items, sql: sum(max(n)), per: sku":              skill.Distinct,
		"table: items, sql: sum(distinct n)":                    skill.Other,
		"table: items, sql: sum(n) + 1":                         skill.Other,
		"table: items, sql: 100 / sum(n)":                       skill.Other,
		"table: items, sql: 'coalesce(sum(n), 5)'":              skill.Other,
		"table: items, sql: 'coalesce(sum(n), max(n), 0)'":      skill.Other,
		"table: items, sql: cast(sum(n) as integer)":            skill.Other,
		"table: items, sql: avg(n)":                             skill.Other,
		`formula: '"sum" * 2'`:                                  skill.Sum,
		`formula: '"sum" - "distinct"'`:                         skill.Distinct,
		`formula: '"sum" * "sum"'`:                              skill.Other,
	} {
		if got := mustLoad(t, fmt.Sprintf(model, definition)).Metric("m").Kind; got != want {
			t.Errorf("%s: got kind %d, want %d", definition, got, want)
		}
	}
}

func TestWhatReplacesADefault(t *testing.T) {
	model := mustLoad(t, `
tables:
  stores: {key: id}
  customers: {key: id}
  orders: {joins: {stores: store_id, customers: customer_id}}
dimensions:
  city: {sql: [stores.city, customers.city]}
  initial: {sql: "left(stores.City, 1)"}
  home: {sql: customers.city}
metrics:
  m: {table: orders, sql: count(*), defaults: {city: Lhasa}}
terms:
  is: {sql: orders.n > 1 and stores.city = 'Hami'}
  among: {sql: "stores.city in ('Hami', 'Aksu')"}
  known: {sql: stores.city is not null}
  is not: {sql: stores.city <> 'Hami'}
  not among: {sql: "stores.city not in ('Hami', 'Aksu')"}
  compares: {sql: orders.city = stores.city}
  other: {sql: customers.city = 'Hami'}
`)
	m := model.Metric("m")
	for name, want := range map[string]bool{"city": true, "initial": true, "home": false} {
		if got := m.DefaultOn(model.Dimension(name)) != nil; got != want {
			t.Errorf("dimension %s: got %t", name, got)
		}
	}
	for name, want := range map[string]bool{"is": true, "among": true, "known": true, "is not": false, "not among": false, "compares": false, "other": false} {
		if got := m.TermReplaces(model.Term(name), m.Defaults[0]); got != want {
			t.Errorf("term %s: got %t", name, got)
		}
	}
}

func TestGrainSurvivesAJoinedTime(t *testing.T) {
	model := mustLoad(t, `
tables:
  periods: {key: id}
  budgets: {time: periods.starts_on, grain: quarter, joins: {periods: period_id}}
`)
	if got := model.Table("budgets").Time.Grain; got != period.Quarter {
		t.Errorf("got %q", got)
	}
}
