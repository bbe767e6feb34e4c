package bind

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wenshu/internal/fault"
	"wenshu/internal/table"
)

// The codes of a date format, each before any that is a prefix of it.
var (
	readCodes  = []string{"YYYY", "MM", "DD", "HH24", "MI", "SS"}
	writeCodes = []string{"YYYY", "YY", "MM", "DDD", "DD", "HH24", "MI", "SS", "Q", "IYYY", "IW", "ID", "Month", "Mon", "Day", "Dy"}
)

// pieces splits a date format into codes and text literals.
func pieces(format string, codes []string, user string) []*Expr {
	var list []*Expr
	for rest := format; rest != ""; {
		rest = trimFill(rest)
		r, size := utf8.DecodeRuneInString(rest)
		quoted, after, closed := strings.Cut(rest[size:], `"`)
		code := slices.IndexFunc(codes, func(code string) bool {
			// The case of a name's code is that of the name, so it must be exact.
			return strings.HasPrefix(rest, code) || len(rest) >= len(code) && strings.ToUpper(rest[:len(code)]) == code
		})
		switch {
		case code >= 0:
			list, rest = append(list, call(codes[code], table.Text)), rest[len(codes[code]):]
		case r == '"' && closed && !strings.Contains(quoted, `\`):
			list, rest = append(list, text(quoted)), after
		case r >= utf8.RuneSelf || r == 'T' || !unicode.IsLetter(r) && !strings.ContainsRune(`"\%`, r):
			list, rest = append(list, text(rest[:size])), rest[size:]
		default:
			fail(fault.Unsupported, `%s cannot read the format %.40q; use %s, and put other letters in double quotes`,
				"%s 无法识别格式 %.40q；请使用 %s，其他字母放在双引号中", user, format, strings.Join(codes, ", "))
		}
	}
	return list
}

// trimFill drops the FM with which PostgreSQL leaves a name unpadded, as ours always are.
func trimFill(format string) string {
	if strings.HasPrefix(format, "FMMonth") || strings.HasPrefix(format, "FMDay") {
		return format[len("FM"):]
	}
	return format
}

func toChar(_ *binder, name string, args []*Expr) *Expr {
	e, list := wantTime(args[0], name), pieces(args[1].word(name), writeCodes, name)
	if len(list) == 0 {
		fail(fault.Syntax, "the format of %s is empty", "%s 的格式为空", name)
	}
	// Few engines have a code for the quarter, so it is computed apart.
	var result *Expr
	for len(list) > 0 {
		var next *Expr
		n := slices.IndexFunc(list, func(piece *Expr) bool { return piece.Op == "Q" })
		if n < 0 {
			n = len(list)
		}
		if n == 0 {
			next, list = toText(call("quarter", table.Int, e)), list[1:]
		} else {
			next, list = call(name, table.Text, e, call(OpFormat, table.Text, list[:n]...)), list[n:]
		}
		if result != nil {
			next = call("||", table.Text, result, next)
		}
		result = next
	}
	return result
}

// parseTime binds to_date and to_timestamp.
func parseTime(b *binder, name string, args []*Expr) *Expr {
	t, e := table.Type(strings.TrimPrefix(name, "to_")), args[0]
	switch {
	case len(args) == 1 && t == table.Timestamp && e.Type.Numeric():
		return b.wallClock(call(opFromUnix, instant, e))
	case len(args) == 1:
		return b.convert(storable(e), t)
	case e.Type.Numeric() && e.Type != table.Float && e.scale <= 0: // such as 20260131
		e = toText(e)
	}
	list := pieces(args[1].word(name), readCodes, name)
	if !slices.ContainsFunc(list, func(piece *Expr) bool { return piece.Op == "YYYY" }) {
		fail(fault.Unsupported, "the format of %s needs YYYY", "%s 的格式须包含 YYYY", name)
	}
	return call(name, t, want(e, table.Text, name), call(OpFormat, table.Text, list...))
}
