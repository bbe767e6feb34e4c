package link

import (
	"cmp"
	"slices"

	"wenshu/internal/metric"
	"wenshu/internal/skill"
)

// selects reports whether the question picks some of the groups, or orders them.
func (r *reader) selects() bool {
	return r.rank.said || r.thresholds != nil || slices.ContainsFunc(r.filters, filter.isThreshold) || slices.ContainsFunc(r.comparison.changes, r.singles)
}

// singles reports whether a change picks out the groups that rose or fell: 下降的门店, 哪些门店下降了.
func (r *reader) singles(c change) bool {
	measured := slices.Contains([]kind{aRank, aThreshold}, r.neighbour(c.at, +1).kind) || r.english && (r.rank.said || r.thresholds != nil)
	return c.singling || c.sign != 0 && !c.rate && !measured && r.asksWhich() && r.neighbour(c.at, +1).kind != aFigure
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
	r.promoteNouns()
	for i := range r.groups {
		g := &r.groups[i]
		if g.manner == bare && g.owner == nil && g.is("entity") && (r.counts(g.token) || r.explains(g.token) && !r.selects()) {
			continue
		}
		r.reconsider(g)
		if r.subject != nil && g.manner != each {
			if !r.readAttribute(g) {
				return g.unclear()
			}
			continue
		}
		d := r.dimensionOf(g)
		if d == nil || !r.mayGroup(g, d) {
			return g.unclear()
		}
		if g.manner == rest && r.has("together") && !r.has("apart") && !r.selects() {
			r.take("together")
			continue
		}
		if g.manner != each && (r.selects() || g.manner == which || r.metrics == nil) && !r.ranksTime {
			g.dimensions, r.subject = []*skill.Dimension{d}, g
		}
		by = add(by, d.Name)
	}
	return r.mergeGroups(by)
}

// promoteNouns finds a subject inside another phrase: 门店 in 华东门店销售额排名,
// when nothing else can be ranked, and 客户 in 消费最高的客户所在的城市.
func (r *reader) promoteNouns() {
	promote := func(at place, noun *token) { r.groups = slices.Insert(r.groups, 0, group{mention: mention{at, noun}}) }
	if r.groups != nil {
		if g := &r.groups[0]; g.owner != nil && g.manner == bare && g.linked && r.rank.said && g.at > r.rank.at {
			owner := g.owner
			g.owner = nil
			promote(g.place, owner)
			return
		}
	}
	asks := r.selects() || r.metrics == nil && r.last == nil && r.figures == nil && r.has("which", "name")
	c := sole(those(r.filters, func(c filter) bool { return c.head.is("entity") && !r.counts(c.head) }))
	onlyAttributes := all(r.groups, func(g group) bool {
		return r.rank.said && r.rank.at < c.at && c.at < g.at && g.manner == bare && !g.is("entity")
	})
	switch counter := r.rank.counter; {
	case asks && c.head != nil && !r.ranksTime && onlyAttributes:
		promote(c.place, c.head)
	case counter.token != nil && len(counter.countOf) == 1 && r.rank.said && r.groups == nil && r.grains == nil && r.last == nil: // 最差的两家
		counted := counter.countOf[0].Counted()
		if d := sole(those(r.model.Dimensions, func(d *skill.Dimension) bool { return counted != nil && d.Entity == counted })); d != nil {
			promote(counter.place, &token{tags: []string{"dimension", "entity"}, entry: entry{dimensions: []*skill.Dimension{d}, tables: []*skill.Table{counted}}})
		}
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
	case r.rank.superlative != nil && !r.rank.top && g.at < r.rank.at && !r.english: // 五个大区里谁最高
		g.manner, r.rank.limit = bare, 0
	case r.rank.superlative != nil || r.rank.top || r.last != nil && r.q.Order != nil:
	case r.has("apart", "versus") || r.filters == nil && !r.has("together") && r.rank.limit == r.size(d):
		g.manner, r.rank.limit = each, 0
	}
}

// size returns the number of values that d is known to have.
func (l *Linker) size(d *skill.Dimension) int { return len(d.Codes) + len(l.index[d.Name].Values) }

// mayGroup reports whether a mention of d asks for its groups.
func (r *reader) mayGroup(g *group, d *skill.Dimension) bool {
	switch {
	case g.is("entity") && r.counts(g.token): // each would count itself
		return false
	case g.head.is("entity") && r.selects() && g.manner != which && !r.explains(g.head): // 各大区门店排名: regions or stores?
		return false
	case g.marker == nil && r.roleInDoubt(g.place, d, g.dimensions), g.internal && r.otherRoles(d, g.dimensions) != nil: // 各片区内 takes both roles
		return false
	case g.owner != nil && g.manner == bare && r.thresholds != nil: // 消费超过1万的客户的行业 tests customers
		return false
	case g.manner == bare && r.metrics != nil && slices.ContainsFunc(r.conditions, func(c condition) bool { return r.determines(c, d) }):
		return false // 某店的城市的销售额 is the whole city's
	case r.metrics != nil && slices.ContainsFunc(r.conditions, func(c condition) bool { return c.dimension == d && c.single() }):
		return false // there is only one
	case g.manner == each:
		return true
	case g.manner == counted:
		return r.rank.superlative != nil || r.rank.top || r.last != nil
	case g.manner == which:
		return !r.ranksTime && (r.selects() || r.metrics == nil || r.has("apart") || r.figures == nil)
	case g.manner == bare && r.isParty(d.Entity) && r.has("split") && !r.selects() && r.last == nil: // 客户消费分布 is a histogram
		return false
	case r.selects() || r.has("split", "versus", "apart"):
		return true
	case g.manner == rest:
		return r.has("together") && (d.Entity == nil || d.Entity.Time == nil) || r.metrics == nil && r.last == nil
	case r.metrics == nil:
		return r.has("which", "name") || r.filters != nil && (!g.is("entity") || g.afterOf) && r.periods == nil || r.figures != nil
	case g.is("entity"), g.at > 0 && r.places[g.at-1].kind == aFilter && !g.spaced && !g.afterOf:
		return false // 门店销售额 may be all the stores' together, and 家电行业 is one noun
	case r.has("share"):
		return true
	}
	after := r.neighbour(g.at, +1) // 品类销售额
	return g.head == nil && !g.afterWe && after.kind == aFigure && after.at == g.at+1 && !r.has("total", "average") && !r.english
}

// determines reports whether a condition names one entity, which has one value of d.
func (r *reader) determines(c condition, d *skill.Dimension) bool {
	return c.single() && c.dimension.Entity != nil && r.model.Pick(r.entityOf(c.dimension), d.Exprs) != nil
}

// readAttribute reads a mention after the subject: the subject again, or something to show about it.
func (r *reader) readAttribute(g *group) bool {
	subject := r.subject.dimensions[0]
	if slices.Contains(g.dimensions, subject) {
		return true
	}
	if subject.Entity == nil || g.manner == counted || g.head != nil || g.owner != nil && !slices.Contains(g.owner.dimensions, subject) ||
		g.joined && g.at == r.subject.at+2 && r.has("apart", "which") { // 最高的商品和品类分别是什么
		return false
	}
	own := sole(those(g.dimensions, func(d *skill.Dimension) bool { return r.model.Pick(r.entityOf(subject), d.Exprs) != nil }))
	if own != nil {
		r.q.Show = add(r.q.Show, own.Name)
	}
	return own != nil
}

// entityOf returns the table whose rows an entity names in this query.
func (r *reader) entityOf(d *skill.Dimension) *skill.Table { return cmp.Or(r.home(d), d.Entity) }
