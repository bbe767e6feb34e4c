package link_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/metric"
)

// eachInsertion puts a word between every two words of the last question of each case
// that is read directly, and gives check the query before and the reading after.
func eachInsertion(t *testing.T, example string, pick func(*rand.Rand, lang.Lang, *metric.Query) string, check func(question string, before *metric.Query, after link.Reading)) {
	f, random, tried := load(t, example), rand.New(rand.NewPCG(1, 2)), 0
	for _, c := range cases(t, example) {
		before := f.converse(c[0])
		if before.Query == nil || before.Slip != (link.Slip{}) {
			continue
		}
		cut := strings.LastIndex(c[0], "→ ")
		if cut >= 0 {
			cut += len("→ ")
		}
		earlier := c[0][:max(cut, 0)]
		words := make([]string, len(before.Spans))
		for i, s := range before.Spans {
			words[i] = s.Text
		}
		in := lang.Of(c[0])
		if !reflect.DeepEqual(f.converse(earlier+strings.Join(words, in.Pick(" ", ""))).Query, before.Query) {
			continue // its spaces matter
		}
		for i := range len(words) + 1 {
			if word := pick(random, in, before.Query); word != "" {
				question := earlier + strings.Join(slices.Insert(slices.Clone(words), i, word), in.Pick(" ", ""))
				check(question, before.Query, f.converse(question))
				tried++
			}
		}
	}
	if tried < 300 {
		t.Errorf("only %d insertions were tried", tried)
	}
}

func oneOf(random *rand.Rand, in lang.Lang, en, zh string) string {
	words := strings.Split(in.Pick(en, zh), "|")
	return words[random.IntN(len(words))]
}

func TestUnknownWordStopsTheAnswer(t *testing.T) {
	for _, example := range examples {
		eachInsertion(t, example, func(random *rand.Rand, in lang.Lang, _ *metric.Query) string {
			return oneOf(random, in, "loyal|forecast|wholesale|median|taxed|never|why|adjusted", "金牌|预计|批发|含税|中位|赠品|为何|海外|老|净|税后|人均|异常|首次|周年庆")
		}, func(question string, _ *metric.Query, after link.Reading) {
			// 净 before 销售额 is a metric's name.
			if after.Query != nil && !strings.Contains(question, "净销售额") && !strings.Contains(question, "净收入") {
				t.Errorf("%s ⇒ %s", question, brief(after.Query))
			}
		})
	}
}

// changesOrStops requires that a word with a meaning is never just dropped.
func changesOrStops(t *testing.T) func(string, *metric.Query, link.Reading) {
	return func(question string, before *metric.Query, after link.Reading) {
		if reflect.DeepEqual(before, after.Query) {
			t.Errorf("%s is still %s", question, brief(before))
		}
	}
}

func TestValueChangesOrStopsTheAnswer(t *testing.T) {
	for example, values := range map[string][2]string{
		"retail":  {"Xiamen|Alipay|lipstick|platinum|walk-in", "厦门|银行卡|口红|铂金|散客|华中|跃岭|发错货|成都仓"},
		"freight": {"Lanzhou|FTL|tiles|outsourced", "兰州|整车|瓷砖|外协|西北|到付|受潮"},
	} {
		f := load(t, example)
		eachInsertion(t, example, func(random *rand.Rand, in lang.Lang, q *metric.Query) string {
			word := oneOf(random, in, values[0], values[1])
			for _, s := range f.Read(word, now, nil).Spans { // a value that is already there changes nothing
				if s.Terms != nil && strings.Contains(brief(q), s.Terms[0].Name) || s.Values != nil && strings.Contains(brief(q), s.Values[0].Value) {
					return ""
				}
			}
			return word
		}, changesOrStops(t))
	}
}

func TestNegationChangesOrStopsTheAnswer(t *testing.T) {
	for _, example := range examples {
		eachInsertion(t, example, func(random *rand.Rand, in lang.Lang, _ *metric.Query) string {
			return oneOf(random, in, "not|excluding|except|without|no", "不含|除了|非|没有|不|未|不是|以外|不算|排除|没")
		}, changesOrStops(t))
	}
}

func TestPeriodChangesOrStopsTheAnswer(t *testing.T) {
	for _, example := range examples {
		eachInsertion(t, example, func(random *rand.Rand, in lang.Lang, _ *metric.Query) string {
			return oneOf(random, in, "in July 2024|the last 11 days|two years ago|in Q2 2024", "2024年7月|最近11天|大前天|24年二季度|上上上周")
		}, changesOrStops(t))
	}
}

// TestWordSalad strings the words of real questions together at random. Whatever is read must be a well-formed query.
func TestWordSalad(t *testing.T) {
	for _, example := range examples {
		f, random := load(t, example), rand.New(rand.NewPCG(3, 4))
		var questions [][]link.Span
		for _, c := range cases(t, example) {
			if spans := f.converse(c[0]).Spans; len(spans) > 0 {
				questions = append(questions, spans)
			}
		}
		splice := func() (text string) {
			a, b := questions[random.IntN(len(questions))], questions[random.IntN(len(questions))]
			for _, s := range slices.Concat(a[:1+random.IntN(len(a))], b[random.IntN(len(b)):]) {
				text += s.Text + " "
			}
			return text
		}
		all, read := cases(t, example), 0
		for i := range 2500 {
			question := splice()
			if i%2 == 0 {
				question = all[random.IntN(len(all))][0] + " → " + question
			}
			if q := f.converse(question).Query; q != nil {
				f.mustBeWellFormed(t, question, *q)
				read++
			}
		}
		if read < 150 {
			t.Errorf("only %d were read", read)
		}
	}
}
