package figure

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"
)

type kind int

const (
	amount   kind = iota + 1 // 1,200, 三万, twice
	fraction                 // 24%, 八成, a third
	moment                   // a date or a time of day
	vague                    // 几十, hundreds, digits of another script
)

// mention is a number as a text has it.
type mention struct {
	kind  kind
	start int
	text  string

	value decimal.Decimal
	step  decimal.Decimal // what its last digit is worth
	date  date

	over, under bool // more than 3万; nearly 3万
	countsRows  bool // 50 rows
	countsAll   bool // 50 in all
}

var one, half = decimal.New(1, 0), decimal.New(5, -1)

// admits reports whether d could be written as m. Only zero can be written as zero.
func (m mention) admits(d decimal.Decimal) bool {
	if d.Sign() != m.value.Sign() {
		return false
	}
	excess := d.Abs().Sub(m.value.Abs())
	if m.over {
		return !excess.IsNegative() && excess.LessThan(m.step)
	}
	return excess.Abs().LessThanOrEqual(m.step.Mul(half)) && (!m.under || !excess.IsPositive())
}

// listComma is a Chinese comma that parts numbers, which NFKC would make a thousands separator.
var listComma = holds(`，([0-9])`)

func normalize(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case r == '−' || r == '–':
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(listComma().ReplaceAllString(strings.TrimSpace(text), "， $1")))
}

// pattern is an expression that is compiled on first use, since most runs need none.
type pattern func() *regexp.Regexp

func holds(expr string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
func starts(expr string) pattern { return holds(`^(?:` + expr + `)`) }
func ends(expr string) pattern   { return holds(`(?:` + expr + `)$`) }

const numeral = `[〇零一二两兩三四五六七八九十百千万萬亿億]`

var (
	// ordinary is words whose numerals count nothing. A lone 一 needs no entry.
	ordinary = starts(`(?:周|星期|礼拜)[一二三四五六]|[统唯单专逐同万]一|第一|一[一共]|十分(?:[^钟之]|$)|十足|千万[不别要]|[两二]者|第三方|独一无二|数一数二|一五一十|` +
		`四舍五入|四川|五金|二手|[二三]维|零[售食件散星钱部]|[上下]半|半[年月天]|(?:first|second|1st|2nd) half|double[- ](?:check|count)|third[- ]part`)
	estimate = starts(`[几数上近过破逾][十百千万亿]+|` + numeral + `+几[十百千万亿]*|[大小]半|[壹贰叁肆伍陆柒捌玖拾佰仟]{2,}|` +
		`(?:tens|(?:dozen|hundred|thousand|million|billion|trillion)s?)\b`)
	numerals    = starts(numeral + `{2,}|\pN+`)
	scientific  = starts(`\d{1,30}(?:\.\d{1,30})?e[-+]?\d{1,3}\b|\.\d{1,30}`)
	listMarker  = starts(`(\d+)(?:[.)] |、)`)
	startsUnit  = starts(`[十百千万亿]`)
	startsDigit = starts(`[一二三四五六七八九]`)
	quotient    = starts(`分之|[/⁄]`)
	tenths      = starts(`[成折]([一二三四五六七八九]?)`)
	notTenths   = starts(`成[本员交功品为立绩都]|折[扣旧]`)
)

// idiom is a word that is a number, or that multiplies the number before it.
type idiom struct {
	pattern pattern
	kind    kind
	value   float64
}

var (
	wholeIdioms = []idiom{
		{starts(`一半|半数|过半|(?:(?:one|a)[- ])?half\b|halved\b`), fraction, 0.5},
		{starts(`a third\b`), fraction, 1.0 / 3}, {starts(`a quarter of\b`), fraction, 0.25}, {starts(`百分之?百`), fraction, 1},
		{starts(`翻了?一?[倍番]|双倍|(?:twice|doubled?)\b`), amount, 2}, {starts(`(?:thrice|tripled?)\b`), amount, 3},
	}
	prefixes = []idiom{{starts(`百分之`), fraction, 1e-2}, {starts(`千分之`), fraction, 1e-3}, {starts(`万分之`), fraction, 1e-4}}
	suffixes = []idiom{
		{starts(` ?(?:%|个?百分点|(?:per ?cent|percentage points?|pct|pp)\b)`), fraction, 1e-2}, {starts(` ?‰`), fraction, 1e-3},
		{starts(`[- ]thirds?\b`), fraction, 1.0 / 3}, {starts(`-quarters?\b|[- ]fourths?\b`), fraction, 0.25}, {starts(`[- ]fifths?\b`), fraction, 0.2},
		{starts(` ?(?:trillion|tn)\b`), amount, 1e12}, {starts(` ?bn?\b`), amount, 1e9}, {starts(` ?mn\b`), amount, 1e6}, {starts(` k\b`), amount, 1e3},
		{starts(` dozen\b`), amount, 12}, {starts(`[多余]万`), amount, 1e4}, {starts(`[多余]亿`), amount, 1e8},
	}
)

func findIdiom(idioms []idiom, text string) (k kind, value decimal.Decimal, length int) {
	for _, i := range idioms {
		if found := i.pattern().FindString(text); found != "" {
			return i.kind, decimal.NewFromFloat(i.value), len(found)
		}
	}
	return 0, one, 0
}

// scan returns the mentions of a normalised text, in order.
func scan(text string) (mentions []mention) {
	const reach = 200 // bytes, past any one number and the words around it
	item, last := 1, -1
	for at := 0; at < len(text); {
		before, rest := text[max(0, at-reach):at], text[at:min(len(text), at+reach)]
		if marker := listMarker().FindStringSubmatch(rest); marker != nil && marker[1] == strconv.Itoa(item) && (at == 0 || text[at-1] == '\n') {
			at, item = at+len(marker[0]), item+1
			continue
		}
		m, length := read(rest, at == 0 || text[at-1] == ' ')
		if m.kind != 0 {
			m.start, m.text = at, rest[:length]
			if m.kind == moment || m.kind == vague || m.qualify(before, rest[length:], last == at-1) {
				mentions, last = append(mentions, m), at+length
			}
		}
		at += length
	}
	return mentions
}

// read returns the mention that text begins with, or the length of what is none.
func read(text string, spaced bool) (m mention, length int) {
	if d, length := readDate(text); length > 0 {
		return mention{kind: moment, date: d}, length
	}
	if word := ordinary().FindString(text); word != "" {
		if strings.HasPrefix(word, "十分") {
			word = "十分" // the character after it only tells it from 十分钟
		}
		if !startsUnit().MatchString(text[len(word):]) { // 同一 of 合同一百万 is no word
			return m, len(word)
		}
	}
	if k, value, length := findIdiom(wholeIdioms, text); length > 0 {
		return mention{kind: k, value: value, step: decimal.New(1, -1)}, length
	}
	if word := estimate().FindString(text); word != "" && !startsDigit().MatchString(text[len(word):]) { // 近十五 is not vague
		return mention{kind: vague}, len(word)
	}
	if m, length = readQuantity(text, spaced); length > 0 {
		return m, length
	}
	if run := numerals().FindString(text); run != "" && strings.Trim(run, "百千万亿") != "" {
		return mention{kind: vague}, len(run)
	}
	_, size := utf8.DecodeRuneInString(text)
	return m, max(size, len(text)-len(strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyz")))
}
