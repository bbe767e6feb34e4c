package bind

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

const (
	maxDigits = 38 // of an exact number
	maxInt32  = math.MaxInt32
)

var (
	exactPattern = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)$`)
	timeLayouts  = []string{
		"2006-1-2", "2006-1-2 15:04:05", "2006-1-2 15:04", "2006-1-2T15:04:05", "2006-1-2T15:04",
		"20060102", "2006/1/2", "2006/1/2 15:04:05",
	}
	booleans = map[string]bool{"true": true, "t": true, "1": true, "false": false, "f": false, "0": false}
)

// literal checks a constant, since a tree need not come from the parser.
func (b *binder) literal(l *ast.Literal) *Expr {
	if l.Type == "" {
		return &Expr{Op: opNull, size: 1}
	}
	return b.convert(text(l.Value), l.Type)
}

func constant(t table.Type, value string) *Expr {
	return &Expr{Op: OpLiteral, Type: t, Value: value, size: 1}
}

func text(s string) *Expr {
	if !utf8.ValidString(s) || strings.ContainsRune(s, 0) {
		fail(fault.TypeMismatch, "text cannot hold a NUL or bytes that are not UTF-8", "文本不能含有 NUL 或非 UTF-8 字节")
	}
	return constant(table.Text, s)
}

func integer(n int) *Expr { return exact(decimal.NewFromInt(int64(n)), table.Int) }

// exact is an Int or a Decimal constant.
func exact(d decimal.Decimal, t table.Type) *Expr {
	if t == table.Decimal && d.Exponent() >= 0 {
		d = d.Round(1) // with no point, an engine would take it for an integer
	}
	e := constant(t, t.Format(d))
	e.scale = max(0, -int(d.Exponent()))
	if digits := len(strings.TrimLeft(e.Value, "-0")) - min(e.scale, 1); digits > maxDigits {
		fail(fault.TypeMismatch, "a number can have at most %d digits", "数值最多 %d 位", maxDigits)
	}
	_, err := strconv.ParseInt(e.Value, 10, 32)
	e.narrow = t == table.Int && err == nil
	return e
}

// moment is a Date or a Timestamp constant.
func moment(wall time.Time, t table.Type) *Expr {
	if wall.Year() < 1 || wall.Year() > 9999 {
		fail(fault.TypeMismatch, "a date must lie in the years 1 to 9999", "日期的年份须在 1 到 9999 之间")
	}
	return constant(t, t.Format(wall))
}

// read takes text for a constant of type t, or of the wider type that keeps all of it.
func read(s string, t table.Type) *Expr {
	trimmed := strings.TrimSpace(s)
	switch {
	case t == table.Bool:
		if v, ok := booleans[strings.ToLower(trimmed)]; ok {
			return constant(t, strconv.FormatBool(v))
		}
	case t == table.Float:
		if v, err := strconv.ParseFloat(trimmed, 64); err == nil && !math.IsInf(v, 0) && !math.IsNaN(v) {
			return constant(t, strconv.FormatFloat(v, 'g', -1, 64))
		}
	case t.Numeric() && len(trimmed) < 4*maxDigits && exactPattern.MatchString(trimmed):
		if d, err := decimal.NewFromString(trimmed); err == nil {
			if d.Exponent() < 0 {
				t = table.Decimal
			}
			return exact(d, t)
		}
	case temporal(t):
		for _, layout := range timeLayouts {
			if wall, err := time.Parse(layout, trimmed); err == nil {
				if !wall.Equal(Truncate(wall, "day")) {
					t = table.Timestamp
				}
				return moment(wall, t)
			}
		}
		fail(fault.TypeMismatch, "%.40q is not a date that exists; write YYYY-MM-DD or YYYY-MM-DD HH:MM:SS",
			"%.40q 不是有效的日期；请写成 YYYY-MM-DD 或 YYYY-MM-DD HH:MM:SS", s)
	}
	panic(fault.New(fault.TypeMismatch, "%.40q cannot be read as %s", "%.40q 无法读作%s", s, typeNames[t]))
}

// number returns the value of an exact constant.
func (e *Expr) number() decimal.Decimal { return decimal.RequireFromString(e.Value) }

// time returns the value of a Date or a Timestamp constant.
func (e *Expr) time() time.Time {
	wall, _ := time.Parse(time.DateTime[:min(len(e.Value), len(time.DateTime))], e.Value)
	return wall
}

// whole returns the value of an integer constant from low to high, which user needs there.
func (e *Expr) whole(low, high int, user string) int {
	n, err := strconv.Atoi(e.Value)
	if !e.isLiteral(table.Int) || err != nil || n < low || n > high {
		fail(fault.TypeMismatch, "%s needs a constant from %d to %d there", "%s 在此处需要 %d 到 %d 之间的常量", user, low, high)
	}
	return n
}

// word returns the value of a text constant, which user needs there.
func (e *Expr) word(user string) string {
	if !e.isLiteral(table.Text) {
		fail(fault.TypeMismatch, "%s needs constant text in single quotes there", "%s 在此处需要用单引号括起的文本常量", user)
	}
	return e.Value
}
