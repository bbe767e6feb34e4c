package bind

import "wenshu/internal/catalog"

// Origin is a stored column.
type Origin struct {
	Table  *catalog.Table
	Column string
}

// Origins returns the stored columns whose values can reach q's result, through any subquery.
func (q *Query) Origins() []Origin {
	t := tracer{seen: map[*Expr]bool{}}
	t.query(q)
	return t.origins
}

type tracer struct {
	seen    map[*Expr]bool
	origins []Origin
}

func (t *tracer) query(q *Query) {
	for i := range q.Columns {
		t.column(q, i)
	}
}

func (t *tracer) column(q *Query, i int) {
	switch {
	case q.Set != nil:
		t.column(q.Set.Left, i)
		t.column(q.Set.Right, i)
	case !t.seen[q.Items[i]]:
		t.seen[q.Items[i]] = true
		q.Items[i].Walk(t.expr)
	}
}

func (t *tracer) expr(e *Expr) {
	switch r := e.Relation; {
	case e.Query != nil:
		t.query(e.Query)
	case e.Op != OpColumn:
	case r.Table != nil:
		t.origins = append(t.origins, Origin{r.Table, r.Columns[e.Column].Name})
	case r.Definition() != nil:
		t.column(r.Definition(), e.Column)
	}
}
