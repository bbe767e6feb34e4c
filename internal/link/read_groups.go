package link

import (
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
	"wenshu/internal/sql/ast"
)

// selects reports whether the question picks some of the groups, or orders them.
func (r *reader) selects() bool {
	return r.rank.said || r.thresholds != nil || slices.ContainsFunc(r.filters, filter.isThreshold)
}

// readGroups reads each mention of a dimension as a grouping, as the subject of
// a rank or listing, as an attribute of that subject, or as a noun that the metric explains.
func (r *reader) readGroups() error {
	var by []string
	for _, c := range r.conditions {
		if c.apart {
			by = add(by, c.Name)
		}
	}
	r.ranksTime = slices.ContainsFunc(r.grains, func(g grain) bool {
		return g.manner == which || g.manner == counted || g.manner == bare && r.rank.said && g.at > r.rank.at
	})
	r.nounAsSubject()
	for i := range r.groups {
		g := &r.groups[i]
		// In 消费最高的客户所在的城市 the customer is ranked, not the city.
		if g.owner != nil && g.manner == bare && g.linked && r.subject == nil && r.rank.said && g.at > r.rank.at {
			r.subject, g.owner = &group{mention: mention{g.place, g.owner}}, nil
			by = add(by, r.subject.entity().Name)
		}
		if g.manner == bare && g.owner == nil && g.is("entity") && (r.counts(g.token) || r.explains(g.token) && !r.selects()) {
			continue
		}
		r.reconsider(g)
		if r.subject != nil && g.manner != each {
			if err := r.readAttribute(g); err != nil {
				return err
			}
			continue
		}
		d := r.dimensionOf(g)
		if d == nil || !r.mayGroup(g, d) {
			return g.place.unclear()
		}
		if g.manner == rest && r.has("together") && !r.has("apart") && !r.selects() {
			r.take("together")
			continue
		}
		if g.manner != each && (r.selects() || g.manner == which || r.metrics == nil || r.falls(g)) && !r.ranksTime {
			g.dimensions, r.subject = []*skill.Dimension{d}, g
		}
		by = add(by, d.Name)
	}
	return r.mergeGroups(by)
}

// nounAsSubject ranks the noun of a filter when nothing else can be ranked: 华东门店销售额排名.
func (r *reader) nounAsSubject() {
	asks := r.selects() || r.metrics == nil && r.last == nil && r.figures == nil && r.has("which", "name")
	heads := those(r.filters, func(c filter) bool { return c.head.is("entity") && !r.counts(c.head) })
	if asks && len(heads) == 1 && !r.ranksTime && !slices.ContainsFunc(r.groups, func(g group) bool { return g.at < heads[0].at || g.manner != bare || g.is("entity") }) &&
		(r.groups == nil || r.rank.said && r.rank.at < heads[0].at) {
		r.groups = slices.Insert(r.groups, 0, group{mention: mention{heads[0].place, heads[0].head}})
	}
}

// reconsider finds the mentions that mean "all the others" or "all of them":
// 城市 in 除上海以外的城市, and 五个大区 where no rank says which five.
func (r *reader) reconsider(g *group) {
	afterException := slices.ContainsFunc(r.conditions, func(c condition) bool {
		return c.at == g.at-1 && c.Op == metric.NotIn && slices.Contains(g.dimensions, c.dimension)
	})
	switch d := r.dimensionOf(g); {
	case g.manner == bare && afterException:
		g.manner = rest
	case g.manner != counted || d == nil:
	case r.rank.superlative != nil && !r.rank.top && g.at < r.rank.at && !latin(g.token.text): // 五个大区里谁最高
		g.manner, r.rank.limit = bare, 0
	case r.rank.superlative != nil || r.rank.top || r.last != nil && r.q.Order != nil:
	case r.has("apart", "versus") || r.filters == nil && !r.has("together") && r.rank.limit == len(d.Codes)+len(r.index[d.Name].Values):
		g.manner, r.rank.limit = each, 0
	}
}

// dimensionOf returns the one dimension that a mention means, or nil.
func (r *reader) dimensionOf(g *group) *skill.Dimension {
	candidates := g.dimensions
	if g.marker != nil {
		candidates = those(candidates, func(d *skill.Dimension) bool { return slices.Contains(g.marker.marks, d) })
	}
	noun := g.owner
	if noun == nil {
		noun = g.head
	}
	if noun != nil {
		// 客户所在城市 is whichever dimension reads the customer's own city.
		own := those(r.model.Dimensions, func(d *skill.Dimension) bool {
			return r.belongs(d, noun) && slices.ContainsFunc(candidates, func(said *skill.Dimension) bool {
				return ast.Equal(r.attribute(noun, said.Exprs), r.attribute(noun, d.Exprs))
			})
		})
		if own = narrow(own, func(d *skill.Dimension) bool { return slices.Contains(candidates, d) }); own != nil {
			return r.choose(own)
		}
		if g.owner != nil || !r.mayDescribe(noun) {
			return nil
		}
	}
	if d := r.choose(candidates); d != nil {
		return d
	}
	own := those(candidates, func(d *skill.Dimension) bool {
		return r.everyLeaf(func(m *skill.Metric) bool { return r.expr(d) != nil && r.model.Home(r.expr(d)) == m.Table })
	})
	if len(own) != 1 {
		return nil
	}
	return own[0]
}

// mayGroup reports whether a mention of d asks for its groups.
func (r *reader) mayGroup(g *group, d *skill.Dimension) bool {
	switch {
	case d.Entity != nil && r.counts(g.token):
		return false // each would count itself
	case g.head.is("entity") && r.selects() && g.manner != which && !r.explains(g.head):
		return false // 各大区门店排名: regions or stores?
	case g.manner == each:
		return true
	case g.manner == counted:
		return r.rank.superlative != nil || r.rank.top || r.last != nil
	case g.manner == which:
		return r.selects() || r.metrics == nil || r.has("apart") || r.falls(g) || r.figures == nil
	case r.selects() || r.has("split", "versus", "apart") || r.falls(g):
		return true
	case g.manner == rest:
		return r.has("together") && (d.Entity == nil || d.Entity.Time == nil) || r.metrics == nil && r.last == nil
	case r.metrics == nil:
		return r.has("which", "name") || r.filters != nil && (d.Entity == nil || g.afterOf) && r.periods == nil || r.figures != nil
	case r.describedBy(g, d):
		return false
	case r.has("share") && d.Entity == nil:
		return true
	}
	// 品类销售额 is by category, but 门店销售额 may be all the stores' together.
	after := r.neighbour(g.at, +1)
	return d.Entity == nil && g.head == nil && after.kind == aFigure && after.at == g.at+1 && !r.has("total", "average")
}

// describedBy reports whether a filter on d's own table stands right before it,
// which may make one noun of the two: 国产品牌.
func (r *reader) describedBy(g *group, d *skill.Dimension) bool {
	return slices.ContainsFunc(r.conditions, func(c condition) bool {
		return c.at == g.at-1 && (c.dimension == nil || r.expr(c.dimension) == nil || r.expr(d) == nil || r.model.Home(r.expr(c.dimension)) == r.model.Home(r.expr(d)))
	})
}

// falls reports whether g is what rose or fell, as in 同比下降的门店.
func (r *reader) falls(g *group) bool {
	return g.manner != each && slices.ContainsFunc(r.comparison.changes, func(c change) bool {
		return c.sign != 0 && !c.rate && (g.manner == which || g.afterOf && c.at == g.at-1)
	})
}

// readAttribute reads a mention after the subject: the subject again, or something to show about it.
func (r *reader) readAttribute(g *group) error {
	subject := r.subject.dimensions[0]
	if slices.Contains(g.dimensions, subject) {
		return nil
	}
	if subject.Entity == nil || g.manner == counted || g.head != nil || g.owner != nil && g.owner.entity() != subject {
		return g.place.unclear()
	}
	own := those(g.dimensions, func(d *skill.Dimension) bool { return r.model.Pick(subject.Entity, d.Exprs) != nil })
	if len(own) != 1 {
		return g.place.unclear()
	}
	r.q.Show = add(r.q.Show, own[0].Name)
	return nil
}

// readListing completes a question that asks which, and not how much.
func (r *reader) readListing() error {
	if r.subject == nil || r.selects() || r.q.Having != nil {
		return nil
	}
	if r.metrics != nil && r.figures != nil {
		r.take("several")
		return nil
	}
	r.take("which", "several")
	if r.last != nil && r.metrics != nil {
		return r.subject.place.unclear()
	}
	subject := r.subject.dimensions[0]
	if r.metrics == nil {
		if _, err := metric.Compile(r.model, r.calendar, r.now, r.q); err == nil {
			r.listInScope(subject)
			return nil
		}
		// What relates two things that no table does is the snapshot that holds both.
		r.metrics = those(r.model.Metrics, func(m *skill.Metric) bool {
			return m.Formula == nil && r.fitsQuestion(m) && r.model.Fits(m, subject.Exprs)
		})
	}
	if !r.every(func(m *skill.Metric) bool { return m.Snapshot && m.Table == r.metrics[0].Table }) {
		return r.subject.place.unclear()
	}
	r.metrics = r.metrics[:1]
	r.q.Metrics = []string{r.metrics[0].Name}
	r.q.Having = []metric.Threshold{{Figure: metric.Figure{Metric: r.metrics[0].Name}, Op: metric.Greater, Value: "0"}}
	return nil
}

// listInScope lists the same entities that their count would count: open stores, say.
func (r *reader) listInScope(subject *skill.Dimension) {
	for _, m := range r.model.Metrics {
		if m.Formula != nil || m.Table != subject.Entity || m.Counted() != m.Table || m.Filter != nil || m.Times != nil {
			continue
		}
		for _, d := range m.Defaults {
			if !slices.ContainsFunc(r.q.Filters, func(f metric.Filter) bool { return f.Name == d.Dimension.Name || f.Name == subject.Name }) {
				r.q.Filters = append(r.q.Filters, metric.Filter{Name: d.Dimension.Name, Op: metric.In, Values: d.Values})
			}
		}
		return
	}
}
