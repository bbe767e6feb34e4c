package dialect

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"

	"wenshu/internal/sql/bind"
	"wenshu/internal/table"
)

// withWideText casts the columns among e's arguments whose character set lacks a constant beside
// them, such as a Chinese label for a code in latin1. The engines would refuse to mix the two.
func withWideText(e *bind.Expr) *bind.Expr {
	tooNarrow := func(arg *bind.Expr) bool {
		if arg.Op != bind.OpColumn {
			return false
		}
		_, charset, narrow := strings.Cut(arg.Relation.Columns[arg.Column].Native, " character set ")
		return narrow && slices.ContainsFunc(e.Args, func(other *bind.Expr) bool {
			return other.Op == bind.OpLiteral && strings.ContainsFunc(other.Value, func(r rune) bool { return lacks(charset, r) })
		})
	}
	if !slices.ContainsFunc(e.Args, tooNarrow) {
		return e
	}
	return withArgs(e, func(arg *bind.Expr) *bind.Expr {
		if tooNarrow(arg) {
			return apply("to text", table.Text, arg)
		}
		return arg
	})
}

// lacks reports whether a character set is known not to have r.
func lacks(charset string, r rune) bool {
	switch charset {
	case "ascii":
		return r > unicode.MaxASCII
	case "latin1":
		_, has := charmap.Windows1252.EncodeRune(r)
		return !has
	case "gbk", "gb2312":
		_, err := simplifiedchinese.GBK.NewEncoder().String(string(r))
		return err != nil
	case "utf8", "utf8mb3":
		return r > 0xFFFF
	}
	return false
}
