package bind

import (
	"slices"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/table"
)

var typeNames = map[table.Type]lang.Text{
	"":              {En: "NULL", Zh: "NULL"},
	table.Bool:      {En: "true or false", Zh: "布尔值"},
	table.Int:       {En: "an integer", Zh: "整数"},
	table.Decimal:   {En: "a decimal", Zh: "小数"},
	table.Float:     {En: "a float", Zh: "浮点数"},
	table.Text:      {En: "text", Zh: "文本"},
	table.Date:      {En: "a date", Zh: "日期"},
	table.Timestamp: {En: "a timestamp", Zh: "时间戳"},
	interval:        {En: "an interval", Zh: "时间间隔"},
	duration:        {En: "the difference of two timestamps", Zh: "两个时间戳之差"},
	age:             {En: "an age", Zh: "age() 的结果"},
}

func temporal(t table.Type) bool { return t == table.Date || t == table.Timestamp }

// kind is a type with what the binder knows of its representation.
type kind struct {
	table.Type
	scale  int
	narrow bool
}

func (e *Expr) kind() kind { return kind{e.Type, e.scale, e.narrow} }

// of applies a primitive whose result is of kind k.
func (k kind) of(op string, args ...*Expr) *Expr {
	e := call(op, k.Type, args...)
	e.scale, e.narrow = k.scale, k.narrow
	return e
}

// storable refuses the types that no column can have.
func storable(e *Expr) *Expr {
	switch e.Type {
	case interval:
		fail(fault.TypeMismatch, "an interval can only be added to or subtracted from a date", "时间间隔只能与日期相加减")
	case duration, age:
		fail(fault.TypeMismatch,
			"%s is not a value; use extract(epoch from a - b), extract(year from age(a, b)) or datediff()",
			"%s不能直接作为取值；请使用 extract(epoch from a - b)、extract(year from age(a, b)) 或 datediff()", typeNames[e.Type])
	}
	return e
}

// typed gives a bare NULL a type, for the places where an engine would have to guess.
func typed(e *Expr, k kind) *Expr {
	switch {
	case e.Op != opNull:
		return e
	case k.Type == table.Decimal:
		return toDecimal(e, maxDigits, max(k.scale, 0))
	case k.Type == duration:
		return call("to float", duration, e)
	}
	return call("to "+string(k.Type), k.Type, e)
}

// adapt reads a constant as a value of type t, if it can be taken for one.
func adapt(e *Expr, t table.Type) *Expr {
	switch {
	case e.isLiteral(table.Text) && t != table.Text,
		e.isLiteral(table.Int) && t == table.Bool && (e.Value == "0" || e.Value == "1"):
		return read(e.Value, t)
	case e.isLiteral(table.Date) && t == table.Timestamp:
		return moment(e.time(), t)
	case e.Type == interval && t == duration && seconds[e.unit] != 0 && e.Args == nil:
		return exact(e.number().Mul(integer(seconds[e.unit]).number()), table.Int).as(duration)
	}
	return e
}

// want returns e, which the function or clause named user needs to be of type t.
func want(e *Expr, t table.Type, user string) *Expr {
	if e = adapt(typed(e, kind{Type: t}), t); e.Type != t {
		panic(mismatch(user, typeNames[t], e))
	}
	return e
}

// wantNumber is like want for any type of number.
func wantNumber(e *Expr, user string) *Expr {
	if e = adapt(typed(e, kind{Type: table.Int}), table.Int); !e.Type.Numeric() {
		panic(mismatch(user, lang.Text{En: "a number", Zh: "数值"}, e))
	}
	return e
}

// wantTime is like want for a date or a timestamp.
func wantTime(e *Expr, user string) *Expr {
	if e = adapt(typed(e, kind{Type: table.Date}), table.Date); !temporal(e.Type) {
		panic(mismatch(user, lang.Text{En: "a date or a timestamp", Zh: "日期或时间戳"}, e))
	}
	return e
}

func mismatch(user string, wanted lang.Text, got *Expr) *fault.Error {
	storable(got)
	return fault.New(fault.TypeMismatch,
		"%s needs %s, not %s; convert it with CAST or to_date()", "%s 需要%s，而不是%s；请用 CAST 或 to_date() 转换", user, wanted, describe(got))
}

// describe names the type of e and, if it is a column or a constant, e itself.
func describe(e *Expr) lang.Text {
	name, column := typeNames[e.Type], e
	if e.stored != nil {
		column = e.Args[0]
	}
	switch column.Op {
	case OpColumn:
		return lang.Textf("%s (column %q)", "%s（列 %q）", name, column.Relation.Columns[column.Column].Name)
	case OpLiteral:
		return lang.Textf("%s (%.40q)", "%s（%.40q）", name, e.Value)
	}
	return name
}

// widths orders the types that mix, narrowest first.
var widths = [][]table.Type{{table.Int, table.Decimal, table.Float}, {table.Date, table.Timestamp}}

// common returns the type in which values can be compared, having read the
// constants among them as that type.
func common(values []*Expr) table.Type {
	// The others adapt to the first value that is neither NULL nor a constant that could adapt.
	firmness := func(e *Expr) int {
		switch {
		case e.Op == opNull:
			return 0
		case e.isLiteral(table.Text):
			return 1
		case e.isLiteral(table.Int), e.Type == interval:
			return 2
		}
		return 3
	}
	widest := slices.MaxFunc(values, func(a, b *Expr) int { return firmness(a) - firmness(b) })
	if widest.Op == opNull {
		return table.Text
	}
	if widest.Type != duration {
		storable(widest)
	}
	for i, e := range values {
		values[i] = adapt(e, widest.Type)
		widest = wider(widest, values[i])
	}
	for i, e := range values {
		values[i] = adapt(e, widest.Type)
	}
	return widest.Type
}

func wider(a, b *Expr) *Expr {
	if a.Type == b.Type || b.Op == opNull {
		return a
	}
	for _, family := range widths {
		if i, j := slices.Index(family, a.Type), slices.Index(family, b.Type); i > j && j >= 0 {
			return a
		} else if j > i && i >= 0 {
			return b
		}
	}
	panic(fault.New(fault.TypeMismatch,
		"%s cannot be compared or mixed with %s; put text in quotes, or convert one side with CAST or to_date()",
		"%s不能与%s比较或混用；文本请加引号，或用 CAST、to_date() 转换其中一方", describe(storable(a)), describe(storable(b))))
}

// align converts values, any of which may become the result of an expression, to one kind.
func align(values []*Expr) kind {
	k := kind{Type: common(values)}
	if !slices.ContainsFunc(values, func(e *Expr) bool { return e.Op != opNull }) {
		values[0] = typed(values[0], k)
	}
	k.narrow = k.Type == table.Int && !slices.ContainsFunc(values, func(e *Expr) bool { return !e.narrow && e.Op != opNull })
	if k.Type == table.Decimal {
		k.scale = maxScale(values)
	}
	for i, e := range values {
		switch {
		case e.constant():
		case e.Type == table.Date && k.Type == table.Timestamp:
			values[i] = toTimestamp(e)
		case e.scale < k.scale && !e.narrow:
			values[i] = rescale(e, k.scale)
		}
	}
	return k
}

// leading aligns values for a function whose result has the very type of the
// first, and returns the first in a type that holds them all.
func leading(values []*Expr) *Expr {
	k := align(values)
	switch first := typed(values[0], k); {
	case k.Type == table.Float:
		return toFloat(first)
	case k.Type == table.Decimal:
		return rescale(first, k.scale)
	case first.narrow && !k.narrow:
		return call("to int", table.Int, first)
	default:
		return first
	}
}

func maxScale(values []*Expr) int {
	scale := 0
	for _, e := range values {
		if e.scale == catalog.AnyScale {
			return catalog.AnyScale
		}
		scale = max(scale, e.scale)
	}
	return scale
}

// rescale gives an exact number the most digits there are, scale of them after
// the point. An engine whose decimals are bounded would otherwise drop digits
// when it mixes two scales, or overflow early.
func rescale(e *Expr, scale int) *Expr {
	return kind{Type: table.Decimal, scale: scale}.of("rescale", e, integer(scale))
}

// oneOf applies a primitive that returns one of its arguments.
func oneOf(op string, args []*Expr) *Expr { return align(args).of(op, args...) }
