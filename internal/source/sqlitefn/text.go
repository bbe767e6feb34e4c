package sqlitefn

import (
	"regexp"
	"strings"
	"sync"
)

// patterns keeps compiled expressions, since a query asks for the same one at every row.
var patterns = struct {
	sync.Mutex
	byText map[string]*regexp.Regexp
}{byText: map[string]*regexp.Regexp{}}

func (a *arguments) compile(pattern string) *regexp.Regexp {
	const kept = 64
	patterns.Lock()
	defer patterns.Unlock()
	if re, ok := patterns.byText[pattern]; ok {
		return re
	}
	re, err := regexp.Compile(pattern)
	if err != nil {
		a.fail("%v", err)
		return regexp.MustCompile(`\b\B`)
	}
	if len(patterns.byText) == kept {
		clear(patterns.byText)
	}
	patterns.byText[pattern] = re
	return re
}

func textFunctions() map[string]function {
	return map[string]function{
		"text_lower": func(a *arguments) any { return strings.ToLower(a.text(0)) },
		"text_upper": func(a *arguments) any { return strings.ToUpper(a.text(0)) },
		"text_like":  func(a *arguments) any { return like(a, "(?s)") },
		"text_ilike": func(a *arguments) any { return like(a, "(?is)") },
		"text_left": func(a *arguments) any {
			s, n := edge(a)
			return string(s[:n])
		},
		"text_right": func(a *arguments) any {
			s, n := edge(a)
			return string(s[len(s)-n:])
		},
		"lpad": func(a *arguments) any {
			s, fill := pad(a)
			return fill + s
		},
		"rpad": func(a *arguments) any {
			s, fill := pad(a)
			return s + fill
		},
		"split_part": func(a *arguments) any {
			parts, n := []string{a.text(0)}, a.small(2)
			if separator := a.text(1); separator != "" {
				parts = strings.Split(parts[0], separator)
			}
			return nth(parts, n-1)
		},
		"regexp_like": func(a *arguments) any { return a.compile(a.text(1)).MatchString(a.text(0)) },
		"regexp_extract": func(a *arguments) any {
			return nth(a.compile(a.text(1)).FindStringSubmatch(a.text(0)), a.small(2))
		},
		"regexp_replace": regexpReplace,
	}
}

func nth(list []string, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i]
}

func like(a *arguments, flags string) bool {
	var escape string
	if len(a.values) > 2 {
		escape = a.text(2)
	}
	var pattern strings.Builder
	escaped := false
	for c := range strings.SplitSeq(a.text(1), "") {
		switch {
		case escaped:
			pattern.WriteString(regexp.QuoteMeta(c))
		case c == escape:
		case c == "%":
			pattern.WriteString(".*")
		case c == "_":
			pattern.WriteString(".")
		default:
			pattern.WriteString(regexp.QuoteMeta(c))
		}
		escaped = !escaped && c == escape
	}
	if escaped {
		a.fail("a LIKE pattern ends with its escape character")
	}
	return a.compile(flags + "^" + pattern.String() + "$").MatchString(a.text(0))
}

// edge returns the characters of a text and how many to keep. A negative count is of those to drop.
func edge(a *arguments) ([]rune, int) {
	s, n := []rune(a.text(0)), a.small(1)
	if n < 0 {
		return s, max(len(s)+n, 0)
	}
	return s, min(n, len(s))
}

// pad returns a text, cut to the length if it is longer, and what it lacks.
func pad(a *arguments) (text, fill string) {
	s, n := edge(a)
	pattern := []rune(a.text(2))
	var lack []rune
	for i := 0; len(pattern) > 0 && n+i < a.small(1); i++ {
		lack = append(lack, pattern[i%len(pattern)])
	}
	return string(s[:n]), string(lack)
}

func regexpReplace(a *arguments) any {
	s, pattern, flags := a.text(0), a.text(1), ""
	if len(a.values) > 3 {
		flags = a.text(3)
	}
	if strings.Contains(flags, "i") {
		pattern = "(?i)" + pattern
	}
	re := a.compile(pattern)
	template := a.compile(`\\[\d\\]|\$`).ReplaceAllStringFunc(a.text(2), func(code string) string {
		switch code {
		case "$":
			return "$$"
		case `\\`:
			return `\`
		}
		return "${" + code[1:] + "}"
	})
	if strings.Contains(flags, "g") {
		return re.ReplaceAllString(s, template)
	}
	match := re.FindStringSubmatchIndex(s)
	if match == nil {
		return s
	}
	return s[:match[0]] + string(re.ExpandString(nil, template, s, match)) + s[match[1]:]
}
