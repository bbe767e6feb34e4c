package link

import (
	"slices"
	"strings"

	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// This file finds the questions whose words fit a metric, but ask for something that it does not measure.

// doubt is the error of a reading that is whole but may not be meant. It stops the question's other readings too.
type doubt struct{ unclear }

func (r *reader) checkSenses() error {
	if i := slices.IndexFunc(r.conditions, r.hasSecondSense); i >= 0 {
		return doubt{unclear{r.conditions[i].text}}
	}
	if slices.ContainsFunc([]func() bool{
		r.hidesValue, r.isVague, r.forecasts, r.asksWhy, r.asksForRows, r.asksTypical, r.asksAboutRank, r.choosesOneRow, r.testsEveryPeriod,
		r.datesOtherEvent, r.asksStockOfFlow, r.countsOnlyActive, r.hasRivalArrivals, r.totalsAverage, r.borrowsPlan, r.swapsSides, r.reversesBalance,
	}, func(test func() bool) bool { return test() }) {
		return doubt{unclear{r.firstFigure().text}}
	}
	return nil
}

// isVague reports whether a verb alone stands for the figure, with no period or grouping: 卖得怎么样.
func (r *reader) isVague() bool {
	return r.figures == nil && r.verbs != nil && r.last == nil && r.q.Period == "" && len(r.q.Keys()) == 0 && !r.everyLeaf(isStock)
}

// forecasts reports whether the question is what can or must be, and not what was: 本月能达标吗, 需要多少库存.
func (r *reader) forecasts() bool {
	return slices.ContainsFunc(r.tokens, func(t token) bool { return t.unreal && t.is("verb", "term", "howmuch", "reach") && !t.is("show") })
}

// asksWhy reports whether a dimension of reasons is named as the cause of a change: 退款增长的原因.
func (r *reader) asksWhy() bool {
	return r.comparison.changes != nil && slices.ContainsFunc(r.groups, func(g group) bool { return g.manner != each && showsTrait(g.token.text, "cause") })
}

// swapsSides reports whether a buyer's verb is said of the seller: 我们花了多少钱 is no revenue.
func (r *reader) swapsSides() bool {
	isBuyer := func(t token) bool {
		return slices.ContainsFunc(t.tables, r.isParty) || slices.ContainsFunc(t.values, func(v Value) bool { return r.isParty(r.home(v.Dimension)) }) || t.is("it", "term")
	}
	return r.last == nil && slices.ContainsFunc(r.verbs, func(v mention) bool { return hasTrait(v.token.text, "buying") }) && !slices.ContainsFunc(r.tokens, isBuyer) &&
		!r.selects() && r.every(func(m *skill.Metric) bool {
		return !m.IsCount() && slices.ContainsFunc(m.Verbs, func(verb string) bool { return hasTrait(verb, "selling") })
	})
}

// hasRivalArrivals reports whether 新增客户 came to mean one metric, while 新客户 names another.
func (r *reader) hasRivalArrivals() bool {
	return slices.ContainsFunc(r.tokens, func(t token) bool { return t.is("light") && showsTrait(t.text, "arrivals") }) &&
		slices.ContainsFunc(r.tokens, func(t token) bool {
			rival := r.words.entries["新"+t.text]
			return t.is("counted") && rival != nil && rival.metrics != nil && !slices.Contains(r.metrics, rival.metrics[0])
		})
}

// isLaterEvent reports whether an aggregate is dated by another time than its rows' own, as deliveries are.
func isLaterEvent(leaf *skill.Metric) bool {
	return len(leaf.Times) == 1 && leaf.Table.Time != nil && !ast.Equal(leaf.Times[0].Expr, leaf.Table.Time.Expr)
}

// datesOtherEvent reports whether the period describes a noun for the rows, and
// the metric is dated by what befell them later: 上个月的运单签收了多少.
func (r *reader) datesOtherEvent() bool {
	if r.periods == nil || !r.anyLeaf(isLaterEvent) {
		return false
	}
	for _, t := range r.tokens {
		switch {
		case t.start < r.periods[0].start:
		case t.is("metric", "howmuch") || t.is("verb") && slices.ContainsFunc(r.metrics, t.describes):
			return false
		case r.anyLeaf(func(m *skill.Metric) bool { return slices.Contains(t.tables, m.Table) }):
			return true
		}
	}
	return false
}

// asksStockOfFlow reports whether a period's count of things may be of all there
// were by then, while the metric counts those that arrived in it: 去年每月会员总数.
func (r *reader) asksStockOfFlow() bool {
	if r.resolve(r.q.Period).Start.IsZero() && r.q.Grain == "" || r.verbs != nil || r.has("light") || r.lastPeriod {
		return false
	}
	return slices.ContainsFunc(r.metrics, func(m *skill.Metric) bool {
		i := slices.IndexFunc(r.figures, func(fig figure) bool { return fig.metric == m })
		switch {
		case !m.AllTime && (!m.IsCount() || m.Times == nil || !r.isParty(m.Table) || isLaterEvent(m)):
			return false
		case i < 0: // kept from a question that had no period
			return r.last != nil && r.last.Query.Period == "" && r.last.Query.Grain == ""
		case r.figures[i].word == nil:
			return true
		}
		name := r.figures[i].word.text
		if showsTrait(name, "arrivals") || slices.ContainsFunc(m.Verbs, func(verb string) bool { return strings.Contains(name, Normalize(verb)) }) {
			return false
		}
		noun := r.words.entries[stem(name, "数量", "人数", "数", " count")]
		return showsTrait(name, "stock") || noun != nil && slices.Contains(noun.tables, m.Table)
	})
}

// countsOnlyActive reports whether "how many members" came to mean those who ever acted, only because the count of them all does not fit.
func (r *reader) countsOnlyActive() bool {
	return r.q.Period == "" && r.verbs == nil && slices.ContainsFunc(r.figures, func(fig figure) bool {
		return fig.named == nil && fig.metric != nil && fig.metric.Kind == skill.Distinct &&
			slices.ContainsFunc(r.model.Metrics, func(m *skill.Metric) bool { return m.AllTime && m.Table == fig.metric.Counted() })
	})
}

// asksForRows reports whether a list is asked of what a metric's name also names: 列出上个月的新客.
func (r *reader) asksForRows() bool {
	return (r.says("list") && len(r.q.Keys()) == 0 || r.has("name") && r.subject == nil) && slices.ContainsFunc(r.figures, func(fig figure) bool {
		return fig.word != nil && fig.asked == nil && !fig.counts && (fig.word.tables != nil || fig.metric.IsCount() && !showsTrait(fig.text, "count"))
	})
}

// reversesBalance reports whether the asker is the subject of a balance's verb, or
// someone else its object. A metric holds one direction: 欠客户多少 is not 客户欠多少.
func (r *reader) reversesBalance() bool {
	return r.every(func(m *skill.Metric) bool { return m.Snapshot && m.Format == skill.Money }) && slices.ContainsFunc(r.verbs, func(v mention) bool {
		return v.afterWe || slices.ContainsFunc(r.filters, func(c filter) bool { return c.at == v.at+1 && c.before.is("verb") })
	})
}

// asksTypical reports whether "every" asks for an average rather than a table: 每天大概多少单, 每位客户消费多少.
func (r *reader) asksTypical() bool {
	asked := slices.ContainsFunc(r.figures, func(fig figure) bool { return fig.asked != nil })
	if !asked || !r.says("every") || r.q.Average != "" || r.selects() || r.says("apart") && r.has("apart") {
		return false
	}
	return r.tokens[len(r.tokens)-1].hedged || !r.english && slices.ContainsFunc(r.groups, func(g group) bool {
		return g.every && g.is("entity") && slices.ContainsFunc(g.dimensions, func(d *skill.Dimension) bool { return d.Entity != nil && d.Entity.Time != nil })
	})
}

func isAverage(m *skill.Metric) bool {
	var found bool
	ast.Walk(m.Expr, func(e ast.Expr) {
		call, ok := e.(*ast.Call)
		found = found || ok && call.Name == "avg"
	})
	return found
}

// totalsAverage reports whether a sum is asked of a metric that is an average: 总候诊时长.
func (r *reader) totalsAverage() bool {
	return r.every(isAverage) && r.has("total", "together") && !r.has("whole") &&
		all(r.conditions, func(c condition) bool { return len(c.Values) < 2 }) && !slices.ContainsFunc(r.figures, func(fig figure) bool { return showsTrait(fig.text, "mean") })
}

// testsEveryPeriod reports whether those counted may have to act in every period: 天天下单的客户, who bought every month.
func (r *reader) testsEveryPeriod() bool {
	return r.q.Grain != "" && r.verbs != nil && r.anyLeaf(func(m *skill.Metric) bool { return m.Kind == skill.Distinct }) &&
		slices.ContainsFunc(r.tokens, func(t token) bool { return t.is("always") && (!r.english || t.start > r.verbs[0].start) })
}

// borrowsPlan reports whether a target or its attainment is asked beside figures that it is not the target of: 初诊人数和完成率.
func (r *reader) borrowsPlan() bool {
	metrics := slices.Clone(r.metrics)
	if r.last != nil && !r.has("instead") {
		for _, name := range r.last.Query.Metrics {
			metrics = append(metrics, r.model.Metric(name))
		}
	}
	actuals := those(metrics, func(m *skill.Metric) bool { return !m.Any(isPlan) })
	return actuals != nil && r.anyLeaf(func(plan *skill.Metric) bool {
		rates := those(r.model.Metrics, func(m *skill.Metric) bool { return m != plan && slices.Contains(m.Leaves, plan) })
		return isPlan(plan) && rates != nil && !slices.ContainsFunc(actuals, func(actual *skill.Metric) bool {
			return slices.ContainsFunc(rates, func(rate *skill.Metric) bool {
				return len(rate.Leaves) == len(actual.Leaves)+1 && !actual.Any(func(leaf *skill.Metric) bool { return !slices.Contains(rate.Leaves, leaf) })
			})
		})
	})
}

// choosesOneRow reports whether a rank or threshold is of things that the query does not group by:
// 金额最大的理赔的原因, 销量最高的手机是哪个品牌, who placed the largest order.
func (r *reader) choosesOneRow() bool {
	if !chose(&r.q) || !r.selects() {
		return false
	}
	isSubject := func(t token) bool {
		return slices.ContainsFunc(t.dimensions, func(d *skill.Dimension) bool { return slices.Contains(r.q.By, d.Name) })
	}
	if r.english {
		return slices.ContainsFunc(r.tokens, func(t token) bool { return t.single && !t.plural && (t.is("verb") || t.tables != nil) && !isSubject(t) })
	}
	follows := func(p place) bool {
		return p.at > 0 && slices.Contains([]kind{aRank, aThreshold}, r.places[p.at-1].kind)
	}
	return slices.ContainsFunc(r.nouns, func(n mention) bool { return n.afterOf && follows(n.place) }) ||
		slices.ContainsFunc(r.figures, func(fig figure) bool {
			return fig.word != nil && fig.word.tables != nil && follows(fig.place) && fig.word.beforeOf
		}) ||
		slices.ContainsFunc(r.filters, func(c filter) bool {
			return follows(c.place) && c.next.is("be") && r.subject != nil && r.subject.manner == which && r.subject.at > c.at
		})
}

// asksAboutRank reports whether a place in a ranking is itself the figure, which
// an ordered table does not give: 排名上升的门店, 销售额排名和毛利排名, 各大区内门店排名.
func (r *reader) asksAboutRank() bool {
	ranks := r.where(aRank)
	if ranks == nil || r.q.Limit > 0 {
		return false
	}
	last := ranks[len(ranks)-1]
	return r.neighbour(last.at, +1).kind == aChange && r.sortKeys == nil || r.between(ranks[0], last, aFigure) && r.between(ranks[0], last, aConjunction) ||
		len(r.q.By) > 1 && slices.ContainsFunc(r.groups, func(g group) bool { return g.scope })
}
