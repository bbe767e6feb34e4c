package agent

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An unknown phrase binds if it stands just before, or just after, a word with one of these tags.
var (
	bindsBefore = append([]string{"of", "partitive", "except", "inside", "suffix", "versus", "takes", "share", "ne", "only", "number"}, names...)
	bindsAfter  = []string{"prep", "from", "origin", "with", "by", "each", "only", "not", "un", "and", "of", "which", "howmuch", "than", "takes", "instead", "all", "this", "then"}
	contents    = append([]string{"period"}, names...)
)

// binds reports whether unknown phrase i could change the answer, so that it must
// be restated and cannot be left out. Nothing is known of its meaning, so its place
// decides: beside a name or a period it may narrow them, after a preposition it
// may be a value, and within the question proper it may say what is counted. What
// is left is the chatter around a question. The sentence still has its particles.
func (s sentence) binds(i int) bool {
	w, before, after := s.words[i], s.at(s.past(i, -1, "ignore", "speaker")), s.at(i+1)
	rest := strings.TrimSpace(patterns()["idle"].ReplaceAllString(withoutWhether(w.Text), ""))
	// The 都 of 都市客户 is not the adverb, and "business customers" are only some.
	qualifies := after.is("dimension", "of") && (rest != "" || w.slight() || !hasHan(w.Text)) && !s.at(i-1).is("ignore", "metric")
	isStrange := func(r rune) bool {
		return strings.ContainsRune(cmp.Or(w.strange, w.Text), r) && (unicode.IsLetter(r) || unicode.IsNumber(r))
	}
	switch {
	case !strings.ContainsFunc(w.Text, isStrange), s.isRemark(i), s.isRequest(i) && !s.clauseHas(i, -1, contents) && !after.is(names...) && !s.at(i+2).is("value"):
		return false
	case s.isLogic(rest), s.isEdit(i):
		return true
	case !strings.ContainsFunc(rest, isStrange) && !qualifies, s.isRequest(i), s.isPredicate(i), s.isLightVerb(i),
		s.at(i-1).is("this") && s.at(i-2).is("value") && !after.is(names...): // 小程序这个入口
		return false
	case after.is(bindsBefore...), s.at(i - 1).is(names...), before.is(bindsAfter...) && (before.is("which") || !before.is("show")):
		return true
	case before.is("period") && (len(s.all("period")) == 1 || s.clauseHas(i, -1, names) || s.clauseHas(i, +1, names)), !s.has(contents...):
		return true
	case s.at(i-1).is("stop") && after.is("stop"): // a short clause is an afterthought, not chatter
		return utf8.RuneCountInString(w.Text) <= 4 || !hasHan(w.Text) && strings.Count(w.Text, " ") < 2
	case !hasHan(w.Text): // English opens with its verb
		return s.clauseHas(i, -1, contents) || after.is("and") && !strings.Contains(w.Text, " ")
	}
	// Chinese opens with its subject, unless a word beside it makes it a verb: 请…, …看看.
	verb := s.at(i-1).is("ignore", "speaker") || after.is("show", "wants", "just", "ignore") && !s.at(s.past(i, +1, "ignore")).is("howmuch")
	return s.clauseHas(i, +1, contents) && (s.clauseHas(i, -1, contents) || !verb)
}

// isLogic reports whether the text of an unknown phrase holds a number, or a part of speech that works on a query.
func (s sentence) isLogic(text string) bool {
	return patterns()["logic"].MatchString(text) || strings.HasSuffix(text, "est") || strings.ContainsFunc(text, unicode.IsDigit) ||
		patterns()["change"].MatchString(text) && !s.has(comparisons...)
}

// isEdit reports whether phrase i may say what a follow-up does with a value: 把…拿走.
func (s sentence) isEdit(i int) bool {
	return !s.has("metric", "verb", "ne", "which", "howmuch") && s.clauseHas(i, -1, []string{"value"})
}

// isRequest reports whether phrase i is a verb that only asks: 瞄一眼.
func (s sentence) isRequest(i int) bool {
	return slices.ContainsFunc(lists()["briefly"], func(ending string) bool {
		return s.at(i+1).Text == ending || strings.HasSuffix(s.words[i].Text, ending)
	})
}

// isRemark reports whether phrase i is in a clause of its own, said by or to someone: 我记不清了.
func (s sentence) isRemark(i int) bool {
	asks := append([]string{"of", "by", "only", "not", "except", "instead", "number", "howmuch", "which"}, contents...)
	return s.has(contents...) && s.clauseHas(i, -1, []string{"ignore", "speaker"}) && !s.clauseHas(i, -1, asks) && !s.clauseHas(i, +1, asks) &&
		(hasHan(s.words[i].Text) || s.at(s.past(i, -1, "ignore")).is("stop") && strings.Contains(s.words[i].Text, " "))
}

// isPredicate reports whether Chinese phrase i is what a question says after all that it names: 退货率严重吗.
// Whatever narrows a Chinese noun stands before it, so only a compound with the name before it could matter.
func (s sentence) isPredicate(i int) bool {
	w, before, next := s.words[i], s.at(i-1), s.at(i+1)
	if !hasHan(w.Text) || !s.has("metric") || !s.clauseHas(i, -1, contents) || s.clauseHas(i, +1, append([]string{"of", "number", "howmuch"}, contents...)) {
		return false
	}
	if before.is(bindsAfter...) || before.is("period") {
		return before.is("which") && s.clauseHas(i, -1, []string{"metric"}) // 有啥动静
	}
	return !before.is(names...) || next.is("ignore", "whether", "layout") || next.is("show") && (w.slight() || !before.is("metric"))
}

// isLightVerb reports whether phrase i is a verb that only leads to a named metric, which says what is counted:
// 囤了多少库存, 销售额定格在多少, which store clinched the highest sales.
func (s sentence) isLightVerb(i int) bool {
	w, next := s.words[i], s.past(i, +1, "ignore")
	if !hasHan(w.Text) {
		return s.at(i-1).is("dimension") && s.at(next).is(superlatives...) && s.at(next+1).is("metric")
	}
	last, _ := utf8.DecodeLastRuneInString(w.Text)
	leads := s.at(i+1).is("aspect") && s.at(s.past(next, +1, "counter", "money")).is("metric") && !s.at(i-1).is("metric")
	follows := s.at(i-1).is("metric") && slices.Contains(lists()["arrives"], string(last))
	return s.at(next).is("howmuch") && (leads || follows)
}

// plain is the tags of the function words that ask nothing of a query. A tag that is new to the linker is not among them.
var plain = strings.Fields(`ignore of stop show briefly just both be light reach still complement whether wants layout label actual
	money amount counter percent percentof define name much several plural aligned same more less most point entire
	prep partitive from origin toward inside suffix this located with and to plus cross every per each by split
	total whole all other which now sofar ever then ne only instead also adds that any among`)

// isStray reports whether function word i has no part in a query that the review knows
// of, yet stands where it may matter: 上午 in 昨天上午, or 线 in 一线城市.
func (s sentence) isStray(i int) bool {
	w := s.words[i]
	switch {
	case w.is("speaker"): // 我的业绩
		return s.at(i+1).is("of") || s.at(i+1).is(names...)
	case !w.is("ignore", "stop", "of", "unknown") && demandOf(w) == nil && s.endsInOf(i):
		return true
	case w.is(plain...), w.is("unknown"), demandOf(w) != nil, w.is("tail") && s.at(i-1).is("value"):
		return false
	case w.Tags == nil: // a verb that marks a dimension
		return !s.clauseHas(i, -1, []string{"value", "dimension"}) && !s.clauseHas(i, +1, []string{"value", "dimension"})
	}
	return s.binds(i)
}

// endsInOf reports whether word i and 的 end a clause that names nothing, and so name some kind: ，加急的.
func (s sentence) endsInOf(i int) bool {
	of := s.past(i, +1, "ignore")
	return s.at(of).is("of") && s.at(of+1).is("stop") && !s.clauseHas(i, -1, contents) && !s.words[i].is("show", "whole", "total", "all", "now", "that")
}

// clauseHas reports whether a word with one of the tags lies in a direction from i, before any stop.
func (s sentence) clauseHas(i, direction int, tags []string) bool {
	for i += direction; !s.at(i).is("stop"); i += direction {
		if s.at(i).is(tags...) {
			return true
		}
	}
	return false
}

// withoutWhether drops each 大不大 from text.
func withoutWhether(text string) string {
	runes := []rune(text)
	for i := 0; i+2 < len(runes); i++ {
		if asksWhether(string(runes[i : i+3])) {
			runes = slices.Delete(runes, i, i+3)
		}
	}
	return string(runes)
}
