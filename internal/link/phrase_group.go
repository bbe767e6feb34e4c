package link

import (
	"slices"

	"wenshu/internal/skill"
)

// manner is how a dimension or a unit of time was mentioned.
type manner int

const (
	bare    manner = iota
	each           // 各大区, by region
	which          // 哪个大区
	counted        // 五家店
	rest           // 所有门店, 其他品类: one by one or together, as other words say
)

// group is a mention of a dimension.
type group struct {
	mention
	manner   manner
	owner    *token // 客户 in 客户所在城市
	head     *token // 客户 in 各等级客户
	marker   *token
	every    bool // 每个大区, in each region
	linked   bool // owner and dimension are joined by a word, not a compound
	joined   bool // a conjunction ties it to the one before
	internal bool // 内 or 之间 follows it
	scope    bool // it is the whole of a share
}

func mannerOf(p phrase) manner {
	switch {
	case p.has("each", "by", "grain"):
		return each
	case p.has("which", "when"):
		return which
	case p.has("number"):
		return counted
	case p.has("other", "all", "few"):
		return rest
	}
	return bare
}

func (f *frame) group(p phrase) bool {
	said := p.all("dimension")
	g := group{
		mention: mention{token: said[0]}, manner: mannerOf(p), owner: p.first("entity"), head: p.first("noun"), marker: p.first("marker"),
		every: p.first("each").is("every"), linked: p.has("located") || said[0].afterOf, joined: f.prev.is("and"),
	}
	switch {
	case g.is("entity") && (g.owner != nil || g.head != nil), f.measuresNoun(g.head), g.head != nil && f.next.is("count"):
		return false // one entity does not describe another, and a noun may begin a figure
	case g.marker != nil && !slices.ContainsFunc(g.dimensions, func(d *skill.Dimension) bool { return slices.Contains(g.marker.marks, d) }):
		return false
	case g.manner == each && (g.metrics != nil || p[0].is("per") && g.is("entity")):
		return false // "by orders" sorts, and "per customer" averages
	case p.has("by") && (f.prev.is("and") && f.groups != nil || f.prev.is("apart") && (len(said) > 1 || f.next.is("and"))):
		return false // 按大区和按品类 are two tables
	case p.has("few") && (!f.prev.is("value") || !f.says("apart")):
		return false // only 广东几家店分别… means all of them
	case g.manner == counted && !f.limit(p.first("number")):
		return false
	}
	if p.first("which").is("several") || g.plural && g.manner != each {
		f.flag("several")
	}
	if p.has("other") {
		f.flag("other")
	}
	g.place = f.as(aGroup)
	for _, g.token = range said {
		f.groups = append(f.groups, g)
		g.owner, g.head = nil, nil
	}
	return true
}

// ownGroup reads 本大区 in 各大区线上占本大区多少, which only repeats that the share is within each.
func (f *frame) ownGroup(p phrase) bool {
	return f.prev.is("takes") && f.filters != nil && slices.ContainsFunc(f.groups, func(g group) bool { return g.manner == each && slices.Equal(g.dimensions, p[1].dimensions) })
}

// pronoun reads 这家店, which points into the last answer, unless a rank comes before it.
func (f *frame) pronoun(p phrase) bool {
	if f.rank.said {
		return f.group(p)
	}
	f.flag("it")
	f.pointed = p.first("dimension")
	return true
}

// drop reads what a follow-up takes out: 不限渠道, 不看销售额, 把华东换成….
func (f *frame) drop(p phrase) bool {
	t := p.first("metric", "value", "period", "dimension")
	if p.has("all") && (t.is("entity") || t.afterOf) || p.has("instead") && !f.next.is("metric", "value", "period") {
		return false
	}
	f.dropped = append(f.dropped, t)
	if p.has("all") {
		f.flag("whole")
	} else {
		f.flag("instead")
	}
	return true
}
