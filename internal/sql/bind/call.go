package bind

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// function is an operator or a function of the language. Its bind checks the
// types of the arguments, which it may change, and lowers the call to primitives.
type function struct {
	min, max int // arguments
	bind     func(b *binder, name string, args []*Expr) *Expr
}

const many = math.MaxInt

// scalars are the functions of one row. Nothing else can be called.
var scalars = map[string]function{
	"and": {1, many, logic}, "or": {1, many, logic}, "not": {1, 1, negate},
	"=": {2, 2, (*binder).compare}, "<>": {2, 2, (*binder).compare},
	"<": {2, 2, (*binder).compare}, "<=": {2, 2, (*binder).compare},
	">": {2, 2, (*binder).compare}, ">=": {2, 2, (*binder).compare},
	"in": {2, many, (*binder).compare}, "is distinct from": {2, 2, (*binder).compare},
	"is null":  {1, 1, isNull},
	"coalesce": {1, many, pick}, "greatest": {1, many, pick}, "least": {1, many, pick}, "nullif": {2, 2, nullIf},
	opGrouping: {1, 8, grouping},

	"+": {2, 2, addition}, "-": {2, 2, addition}, "*": {2, 2, multiplication}, "/": {2, 2, division}, "%": {2, 2, remainder},
	"neg": {1, 1, sign}, "abs": {1, 1, sign},
	"round": {1, 2, round}, "floor": {1, 1, toWhole}, "ceil": {1, 1, toWhole},
	"sqrt": {1, 1, onFloats}, "power": {2, 2, onFloats},

	"||": {2, 2, concat}, "concat": {1, many, concat},
	"like": {2, 3, like}, "ilike": {2, 3, like},
	"lower": {1, 1, onText}, "upper": {1, 1, onText}, "replace": {3, 3, onText},
	"length": {1, 1, measure}, "strpos": {2, 2, measure},
	"trim": {1, 2, trim}, "ltrim": {1, 2, trim}, "rtrim": {1, 2, trim},
	"left": {2, 2, edge}, "right": {2, 2, edge}, "substr": {2, 3, substr},
	"lpad": {2, 3, pad}, "rpad": {2, 3, pad}, "split_part": {3, 3, splitPart},
	"regexp_like": {2, 2, regexpLike}, "regexp_replace": {3, 4, regexpReplace}, "regexp_extract": {2, 3, regexpExtract},

	"now": {0, 0, clock}, "current_date": {0, 0, clock},
	"year": {1, 1, part}, "isoyear": {1, 1, part}, "quarter": {1, 1, part}, "month": {1, 1, part}, "week": {1, 1, part},
	"day": {1, 1, part}, "doy": {1, 1, part}, "dow": {1, 1, part}, "isodow": {1, 1, part},
	"hour": {1, 1, part}, "minute": {1, 1, part}, "second": {1, 1, part}, "epoch": {1, 1, epoch},
	"date_trunc": {2, 2, dateTrunc}, "datediff": {2, 3, dateDiff}, "age": {1, 2, ageOf}, "make_date": {3, 3, makeDate},
	"to_date": {1, 2, parseTime}, "to_timestamp": {1, 2, parseTime}, "to_char": {2, 2, toChar},
}

// folds are the aggregates, which may also take OVER.
var folds = map[string]function{
	"count": {0, 1, count}, "sum": {1, 1, sum}, "min": {1, 1, extreme}, "max": {1, 1, extreme},
	"avg": {1, 1, statistic}, "median": {1, 1, statistic}, "stddev_samp": {1, 1, statistic},
	"percentile_cont": {2, 2, percentile},
}

// analytics are the functions that need OVER.
var analytics = map[string]function{
	"row_number": {0, 0, rank}, "rank": {0, 0, rank}, "dense_rank": {0, 0, rank}, "ntile": {1, 1, rank},
	"lag": {1, 3, neighbour}, "lead": {1, 3, neighbour}, "first_value": {1, 1, neighbour}, "last_value": {1, 1, neighbour},
}

func (b *binder) call(c *ast.Call) *Expr {
	f := resolve(c)
	args := make([]*Expr, len(c.Args))
	for i, arg := range c.Args {
		args[i] = b.expr(arg)
	}
	e := f.bind(b, c.Name, args)
	if e.Pos == 0 {
		e.Pos = c.Pos
	}
	if _, scalar := scalars[c.Name]; scalar {
		return e
	}
	return b.overRows(c, e)
}

// resolve finds the function of a call and checks the call's form.
func resolve(c *ast.Call) function {
	f, scalar := scalars[c.Name]
	fold, isFold := folds[c.Name]
	analytic, isAnalytic := analytics[c.Name]
	switch {
	case isFold:
		f = fold
	case isAnalytic:
		f = analytic
	case !scalar:
		known := slices.Concat(slices.Collect(maps.Keys(scalars)), slices.Collect(maps.Keys(folds)), slices.Collect(maps.Keys(analytics)))
		panic(fault.New(fault.Unsupported, "%q is not a supported function or operator", "不支持函数或运算符 %q", c.Name).Suggest(c.Name, known))
	}
	sorts := c.Name == "median" || c.Name == "percentile_cont"
	refuse := func(clause string) {
		fail(fault.Unsupported, "%s is not supported in this call of %s()", "此处的 %[2]s() 不支持 %[1]s", clause, c.Name)
	}
	switch {
	case len(c.Args) < f.min || len(c.Args) > f.max:
		fail(fault.Syntax, "%s takes %s arguments, not %d", "%s 需要 %s 个参数，而不是 %d 个", c.Name, f.arity(), len(c.Args))
	case isAnalytic && c.Over == nil:
		fail(fault.Syntax, "%s() needs OVER (…)", "%s() 需要 OVER (…)", c.Name)
	case c.Over != nil && (scalar || sorts):
		refuse("OVER")
	case c.Filter != nil && !isFold:
		refuse("FILTER")
	case c.Distinct && (!isFold || c.Over != nil || sorts || len(c.Args) == 0):
		refuse("DISTINCT")
	}
	return f
}

func (f function) arity() string {
	switch f.max {
	case f.min:
		return strconv.Itoa(f.min)
	case many:
		return strconv.Itoa(f.min) + "+"
	}
	return strconv.Itoa(f.min) + "-" + strconv.Itoa(f.max)
}

func logic(_ *binder, name string, args []*Expr) *Expr { return connect(name, args) }

func negate(_ *binder, name string, args []*Expr) *Expr {
	return call(name, table.Bool, want(args[0], table.Bool, "NOT"))
}

func isNull(_ *binder, name string, args []*Expr) *Expr {
	if args[0].Type != duration {
		storable(args[0])
	}
	return call(name, table.Bool, args...)
}

func pick(_ *binder, name string, args []*Expr) *Expr { return oneOf(name, args) }

func nullIf(_ *binder, name string, args []*Expr) *Expr {
	first := leading(args)
	return first.kind().of(name, first, args[1])
}
