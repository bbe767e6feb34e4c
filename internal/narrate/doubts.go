package narrate

import (
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"wenshu/internal/lang"
	"wenshu/internal/metric"
	"wenshu/internal/search"
	"wenshu/internal/table"
)

// These match a column's name as [search.Spaced] gives it.
var (
	countName  = regexp.MustCompile(`\b(count|cnt|num|number of)\b|(人|个|次|笔|单|户|条|家)数`)
	shareName  = regexp.MustCompile(`^share\b|\bshare$|\bproportion\b|占比|份额|比重`)
	changeName = regexp.MustCompile(`\b(diff|difference|change|delta|growth|gap|net|minus|increase|decrease|variance|yoy|mom|price)\b|[差变增减净]|同比|环比`)
	ratioName  = regexp.MustCompile(`\b(ratio|rate|share|proportion|pct|percent|percentage)\b|占比|比例|率`)
)

// Doubts returns what is implausible in the result of free SQL. Each may have an
// innocent cause, so it is a note to the reader or a reviewer, never a refusal.
func Doubts(t *table.Table) (doubts []lang.Text) {
	if len(t.Rows) == 0 || len(t.Rows) == 1 && blank(t.Rows[0]) {
		return nil // the sentence says so
	}
	doubt := func(en, zh string, args ...any) { doubts = append(doubts, lang.Textf(en, zh, args...)) }
	l, several := layOut(t), len(t.Rows) > 2
	for i, c := range t.Columns {
		name, shown := search.Spaced(c.Name), quoted(c.Name)
		upTo := func(limit int64) bool {
			return all(t, i, func(v any) bool { d, _ := table.Number(v); return denoised(d).Cmp(decimal.New(limit, 0)) <= 0 })
		}
		negative := !all(t, i, func(v any) bool { d, _ := table.Number(v); return !d.IsNegative() })
		switch {
		case all(t, i, func(any) bool { return false }):
			doubt("%q has no value in any row.", "“%s”在所有行中都没有值。", shown)
		case l.roles[i] != metric.Value || changeName.MatchString(name):
		case countName.MatchString(name) && negative:
			doubt("%q looks like a count, but has a negative value.", "“%s”像是计数，却出现了负数。", shown)
		case shareName.MatchString(name) && !strings.Contains(name, "per share") && (negative || !upTo(100)):
			doubt("%q looks like a share, but has a value outside 0 to 100%%.", "“%s”像是占比，却有超出 0 到 100%% 的值。", shown)
		case several && ratioName.MatchString(name) && !negative && upTo(0):
			doubt("%q is 0 in every row; check what was divided.", "“%s”每一行都是 0，请核对分子和分母。", shown)
		}
	}
	if l.labels() != nil && l.having(metric.Value) != nil {
		if repeats := len(t.Rows) - distinct(t, l.having(metric.Time, metric.Group, metric.Attribute, metric.Value)...); repeats*2 >= len(t.Rows) {
			doubt("%s of the %s rows repeat another exactly; a join may have multiplied them.", "%[2]s 行中有 %[1]s 行与其他行完全相同，可能是表连接造成了重复。", count(repeats), count(len(t.Rows)))
		}
	}
	return doubts
}
