package bind

import (
	"unicode/utf8"

	"wenshu/internal/fault"
	"wenshu/internal/table"
)

// An engine's memory limit does not bound one value, and a few nested calls can
// make one grow exponentially. So each text has a width: the most characters
// that it could hold if every stored value had storedWidth.
const (
	storedWidth = 1000
	maxWidth    = 250 * storedWidth
	otherWidth  = 50 // of a number or a date as text
)

func (e *Expr) textWidth() int {
	switch {
	case e.Op == OpLiteral:
		return utf8.RuneCountInString(e.Value)
	case e.Type != table.Text:
		return otherWidth
	}
	return e.width
}

// widen sets the width of a text from those of its arguments.
func (e *Expr) widen() {
	arg := func(i int) int { return e.Args[i].textWidth() }
	longest, total := 0, 0
	for i := range e.Args {
		longest, total = max(longest, arg(i)), total+arg(i)
	}
	switch e.Op {
	case "||", "concat", OpFormat:
		e.width = total
	case "lpad", "rpad":
		e.width = maxPad
	case "replace":
		old := 1
		if e.Args[1].Op == OpLiteral {
			old = max(arg(1), 1)
		}
		e.width = max(arg(0), (arg(0)*arg(2)+old-1)/old)
	case "regexp_replace": // the pattern may match at every place, and the new text may repeat the match
		e.width = (arg(0) + 1) * (arg(2) + 1)
	case "subquery":
		e.width, _ = e.Query.bulk(0)
	default:
		e.width = longest
	}
	requireWidth(e.width)
}

// bulk returns the largest width and size of the expressions behind a column of q.
func (q *Query) bulk(column int) (width, size int) {
	for _, s := range q.selects() {
		width, size = max(width, s.Items[column].textWidth()), max(size, s.Items[column].size)
	}
	return width, size
}

// bulk is like that of a query. Size is passed on because engines put a subquery's expressions in place of its columns.
func (r *Relation) bulk(column int) (width, size int) {
	if q := r.Definition(); q != nil {
		return q.bulk(column)
	}
	return storedWidth, 1
}

// Definition returns the query that r stands for; nil if it is a table.
func (r *Relation) Definition() *Query {
	if r.CTE != nil {
		return r.CTE.Query
	}
	return r.Query
}

// requireNarrowRows bounds what a row of the result holds beyond stored values.
func requireNarrowRows(q *Query) {
	built := 0
	for i := range q.Columns {
		width, _ := q.bulk(i)
		built += max(width-storedWidth, 0)
	}
	requireWidth(built)
}

func requireWidth(width int) {
	if width > maxWidth {
		fail(fault.TooBig, "this could build a text of any length; nest fewer calls of replace, regexp_replace and concat, and replace with short constants",
			"这可能生成过长的文本；请减少 replace、regexp_replace 和 concat 的嵌套，并用较短的常量作替换内容")
	}
}
