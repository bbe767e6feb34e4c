package bind

import (
	"slices"
	"strings"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/table"
)

// seconds gives the length of the units that always have the same.
var seconds = map[string]int{"day": 86400, "hour": 3600, "minute": 60, "second": 1}

// microsecond is a unit that moves only constants, as in the end of a period.
const microsecond = "microsecond"

var truncUnits = []string{"year", "quarter", "month", "week", "day", "hour", "minute", "second"}

func withinDay(unit string) bool { return unit != "day" && seconds[unit] != 0 }

func clock(b *binder, name string, _ []*Expr) *Expr {
	if name == "now" {
		return b.now(table.Timestamp)
	}
	return b.now(table.Date)
}

// shift binds + and - where a side is a date, a timestamp or an interval.
func (b *binder) shift(op string, x, y *Expr) *Expr {
	if op == "+" && (temporal(y.Type) || x.Type == interval) {
		x, y = y, x
	}
	x = wantTime(x, op)
	switch {
	case y.Type == interval:
		return addInterval(op, x, y)
	case op == "-" && (temporal(y.Type) || y.isLiteral(table.Text)):
		return b.between(x, wantTime(y, op))
	case x.Type == table.Timestamp:
		panic(mismatch(op, lang.Text{En: "an interval such as INTERVAL '1 day'", Zh: "INTERVAL '1 day' 这样的时间间隔"}, y))
	}
	days := small(y, op)
	if days.Op == OpLiteral {
		return addInterval(op, x, span(int(days.number().IntPart()), "day"))
	}
	return call(op+" days", table.Date, x, days)
}

// addInterval keeps a date a date, unless the interval is shorter than a day.
func addInterval(op string, x, by *Expr) *Expr {
	t := x.Type
	if by.unit == microsecond && (by.Args != nil || x.Op != OpLiteral) {
		fail(fault.Unsupported, "an interval under a second can move only a constant; to end a period, use < with the next one's start",
			"不足一秒的时间间隔只能与常量相加减；表示期间的结束请用 < 加下一期的起点")
	}
	if withinDay(by.unit) || by.unit == microsecond {
		t = table.Timestamp
	}
	if by.Args == nil {
		n := int(by.number().IntPart())
		if op == "-" {
			n = -n
		}
		if x.Op == OpLiteral {
			return moment(Add(x.time(), n, by.unit), t)
		}
		if op = "+"; n < 0 {
			op, n = "-", -n
		}
		if t == table.Date && by.unit == "day" {
			return call(op+" days", t, x, integer(n))
		}
		by = span(n, by.unit)
	}
	e := call(op+" interval", table.Timestamp, x, by)
	if t == table.Date {
		return toDate(e)
	}
	return e
}

// Add moves t by n units. A day that the new month lacks becomes its last.
func Add(t time.Time, n int, unit string) time.Time {
	if length, fixed := seconds[unit]; fixed {
		return time.Unix(t.Unix()+int64(n)*int64(length), int64(t.Nanosecond())).UTC()
	}
	if unit == microsecond {
		return t.Add(time.Duration(n) * time.Microsecond)
	}
	if unit == "year" {
		n *= 12
	}
	moved := t.AddDate(0, n, 0)
	if moved.Day() != t.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// between returns x - y: the days between dates, or the duration between timestamps.
func (b *binder) between(x, y *Expr) *Expr {
	switch {
	case x.Type == table.Date && y.Type == table.Date:
		return daysBetween(x, y)
	case x.Op == opWallClock && y.Op == opWallClock: // the time that passed, even if the clocks changed
		return call("-", duration, b.unixTime(x), b.unixTime(y))
	}
	return call("seconds between", duration, toTimestamp(x), toTimestamp(y))
}

func daysBetween(x, y *Expr) *Expr {
	return kind{Type: table.Int, narrow: true}.of("days between", toDate(x), toDate(y))
}

func part(_ *binder, name string, args []*Expr) *Expr {
	switch e := args[0]; {
	case e.Type == duration && name == "day":
		return call("whole days", table.Int, e)
	case e.Type == age && (name == "year" || name == "month"):
		return call(name, table.Int, e)
	case withinDay(name):
		return call(name, table.Int, toTimestamp(wantTime(e, name)))
	default:
		return call(name, table.Int, wantTime(e, name))
	}
}

func epoch(b *binder, name string, args []*Expr) *Expr {
	if args[0].Type == duration {
		return args[0].as(table.Float)
	}
	return b.unixTime(wantTime(args[0], name))
}

func unitOf(e *Expr, user string) string {
	unit := strings.TrimSuffix(strings.ToLower(e.word(user)), "s")
	if !slices.Contains(truncUnits, unit) {
		fail(fault.Unsupported, "%s has no unit %q; use one of %s", "%s 不支持单位 %q；可用的有 %s", user, e.Value, strings.Join(truncUnits, ", "))
	}
	return unit
}

func dateTrunc(_ *binder, name string, args []*Expr) *Expr {
	return startOf(unitOf(args[0], name), wantTime(args[1], name))
}

// startOf returns the start of the unit that holds e, in e's type.
func startOf(unit string, e *Expr) *Expr {
	switch {
	case e.Op == OpLiteral:
		return moment(Truncate(e.time(), unit), e.Type)
	case e.Type == table.Timestamp:
		return call("trunc "+unit, e.Type, e)
	case seconds[unit] != 0:
		return e
	}
	return call("trunc date "+unit, e.Type, e)
}

// Truncate is startOf for a wall clock in UTC. Weeks start on Monday.
func Truncate(t time.Time, unit string) time.Time {
	if length, fixed := seconds[unit]; fixed {
		return t.Truncate(time.Duration(length) * time.Second)
	}
	year, month, day := t.Date()
	switch unit {
	case "week":
		day -= (int(t.Weekday()) + 6) % 7
	case "month":
		day = 1
	case "quarter":
		month, day = month-(month-1)%3, 1
	default:
		month, day = time.January, 1
	}
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// dateDiff counts the boundaries of a unit from its first time to its second.
// With no unit it counts the days from the second to the first, as MySQL does.
func dateDiff(_ *binder, name string, args []*Expr) *Expr {
	if len(args) == 2 {
		return daysBetween(wantTime(args[0], name), wantTime(args[1], name))
	}
	unit, from, to := unitOf(args[0], name), wantTime(args[1], name), wantTime(args[2], name)
	change := func(part string) *Expr {
		return arithmetic("-", call(part, table.Int, to), call(part, table.Int, from))
	}
	steps := func(length *Expr, step int) *Expr {
		return call("to int", table.Int, call("/", table.Float, length, integer(step)))
	}
	switch unit {
	case "year":
		return change("year")
	case "quarter":
		return arithmetic("+", arithmetic("*", change("year"), integer(4)), change(unit))
	case "month":
		return arithmetic("+", arithmetic("*", change("year"), integer(12)), change(unit))
	case "week":
		return steps(daysBetween(startOf(unit, to), startOf(unit, from)), 7)
	case "day":
		return daysBetween(to, from)
	}
	return steps(call("seconds between", table.Float, startOf(unit, toTimestamp(to)), startOf(unit, toTimestamp(from))), seconds[unit])
}

func ageOf(b *binder, name string, args []*Expr) *Expr {
	if len(args) == 1 {
		args = []*Expr{b.now(table.Date), args[0]}
	}
	return call(name, age, toTimestamp(wantTime(args[0], name)), toTimestamp(wantTime(args[1], name)))
}

func makeDate(_ *binder, name string, args []*Expr) *Expr {
	return call(name, table.Date, small(args[0], name), small(args[1], name), small(args[2], name))
}
