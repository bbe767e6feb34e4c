package parse

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"wenshu/internal/fault"
)

type kind int

const (
	word   kind = iota // a keyword or a bare name
	quoted             // a name in quotes
	str
	number
	symbol
)

// token is a piece of SQL. The text of a quoted one is what the quotes hold.
type token struct {
	kind  kind
	text  string
	pos   int  // 1-based byte offset in the user's text
	added bool // not in the user's text
}

// is reports whether t is that keyword or symbol. The length rules out letters that fold to ASCII.
func (t token) is(s string) bool {
	return (t.kind == word || t.kind == symbol) && len(t.text) == len(s) && strings.EqualFold(t.text, s)
}

// String spells t for DuckDB.
func (t token) String() string {
	switch t.kind {
	case quoted:
		return `"` + strings.ReplaceAll(t.text, `"`, `""`) + `"`
	case str:
		return "'" + strings.ReplaceAll(t.text, "'", "''") + "'"
	}
	return t.text
}

// quotes maps an opening quote to its closing one and the token that they make.
var quotes = map[rune]struct {
	closer string
	kind   kind
}{
	'\'': {"'", str}, '‘': {"’", str},
	'"': {`"`, quoted}, '“': {"”", quoted}, '`': {"`", quoted},
}

const (
	operators   = "+-*/%<>=!|~^&:@#?"
	punctuation = "(),.;[]{}"
)

var numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

// scan splits sql into at least one token, without comments or closing semicolons.
func scan(sql string) ([]token, error) {
	if len(sql) > MaxBytes {
		return nil, fault.New(fault.Unsupported,
			"the SQL is longer than %d KB; shorten it", "SQL 超过 %d KB；请缩短", MaxBytes>>10)
	}
	if !utf8.ValidString(sql) || strings.ContainsRune(sql, 0) {
		return nil, fault.New(fault.Syntax,
			"the SQL holds a NUL or bytes that are not UTF-8; save it as UTF-8 text", "SQL 含有 NUL 或非 UTF-8 字节；请保存为 UTF-8 文本")
	}
	var tokens []token
	for i := 0; i < len(sql); {
		t, size, err := next(sql[i:])
		if err != nil {
			return nil, at(i+1, err)
		}
		if t != nil {
			t.pos = i + 1
			tokens = append(tokens, *t)
		}
		i += size
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].is(";") {
		tokens = tokens[:len(tokens)-1]
	}
	if len(tokens) == 0 {
		return nil, fault.New(fault.Syntax, "the SQL is empty", "SQL 为空")
	}
	return tokens, screen(tokens)
}

// next returns the token at the start of s, or nil for a space or a comment, and its size.
func next(s string) (*token, int, *fault.Error) {
	r, size := utf8.DecodeRuneInString(s)
	if q, ok := quotes[r]; ok {
		text, n := unquote(s[size:], q.closer)
		if n < 0 {
			return nil, 0, unclosed(string(r))
		}
		return &token{kind: q.kind, text: text}, size + n, nil
	}
	switch {
	case isSpace(r):
		return nil, size, nil
	case strings.HasPrefix(s, "--"):
		return nil, span(s, func(r rune) bool { return r != '\n' && r != '\r' }), nil
	case strings.HasPrefix(s, "/*"):
		end := strings.Index(s[2:], "*/")
		if end < 0 {
			return nil, 0, unclosed("/*")
		}
		return nil, end + 4, nil
	case isDigit(r) || r == '.' && len(s) > 1 && isDigit(rune(s[1])):
		n := len(numberPattern.FindString(s))
		// DuckDB would read 10万 as 10 AS 万.
		if tail := span(s[n:], isName); tail > 0 {
			return nil, 0, fault.New(fault.Syntax,
				"%q is not a number; write it in digits, or put a name in double quotes", "%q 不是数字；请写成纯数字，名称则加上双引号", s[:n+tail])
		}
		return &token{kind: number, text: s[:n]}, n, nil
	case strings.ContainsRune(punctuation, narrow(r)):
		return &token{kind: symbol, text: string(narrow(r))}, size, nil
	case isOperator(r):
		n := operatorSize(s)
		return &token{kind: symbol, text: strings.Map(narrow, s[:n])}, n, nil
	case isName(r):
		n := nameSize(s)
		if n == 1 && strings.HasPrefix(s[1:], "'") {
			if r == 'N' || r == 'n' {
				return nil, 1, nil
			}
			return nil, 0, unsupported(0, s[:1]+"'…'")
		}
		return &token{kind: word, text: s[:n]}, n, nil
	}
	return nil, 0, fault.New(fault.Syntax, "unexpected character %q", "意外的字符 %q", r)
}

// unquote reads up to a closing quote, of which two stand for one. The size is -1 if there is none.
func unquote(s, closer string) (text string, size int) {
	for {
		end := strings.Index(s[size:], closer)
		if end < 0 {
			return "", -1
		}
		size += end + len(closer)
		if !strings.HasPrefix(s[size:], closer) {
			return strings.ReplaceAll(s[:size-len(closer)], closer+closer, closer), size
		}
		size += len(closer)
	}
}

func operatorSize(s string) int {
	for i, r := range s {
		if !isOperator(r) || strings.HasPrefix(s[i:], "--") || strings.HasPrefix(s[i:], "/*") {
			return i
		}
	}
	return len(s)
}

// nameSize measures a bare name. No keyword or function ends in a Chinese
// character, so full-width parentheses after one belong to the name: 金额（元）.
func nameSize(s string) int {
	n := 0
	for {
		n += span(s[n:], func(r rune) bool { return isName(r) || r == '$' })
		inside, opened := strings.CutPrefix(s[n:], "（")
		unit := span(inside, isName)
		if !opened || s[n-1] < utf8.RuneSelf || !strings.HasPrefix(inside[unit:], "）") {
			return n
		}
		n += len("（") + unit + len("）")
	}
}

func span(s string, in func(rune) bool) int { return len(s) - len(strings.TrimLeftFunc(s, in)) }

// narrow turns full-width punctuation into ASCII.
func narrow(r rune) rune {
	if ascii := r - '！' + '!'; '！' <= r && r <= '～' && strings.ContainsRune(operators+punctuation, ascii) {
		return ascii
	}
	return r
}

func isDigit(r rune) bool    { return '0' <= r && r <= '9' }
func isOperator(r rune) bool { return strings.ContainsRune(operators, narrow(r)) }
func isSpace(r rune) bool    { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func isName(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
}

func unclosed(opener string) *fault.Error {
	return fault.New(fault.Syntax, "%s is never closed", "%s 没有闭合", opener)
}
