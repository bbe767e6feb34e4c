package parse

import (
	"slices"
	"strconv"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/table"
)

// converter turns DuckDB's tree into ours. It keeps the first error and carries
// on with stand-ins, so that its methods need return only nodes.
type converter struct {
	text
	padded       bool // by padGroups
	depth, nodes int
	err          *fault.Error
}

func convert(tokens []token) (*ast.Select, error) {
	tokens, padded := padGroups(tokens)
	c := converter{text: spell(tokens), padded: padded}
	root, err := c.serialize()
	if err != nil {
		return nil, err
	}
	query := c.query(root)
	if c.err != nil {
		return nil, c.err
	}
	return query, nil
}

func (c *converter) fail(err *fault.Error) ast.Expr {
	if c.err == nil {
		c.err = err
	}
	return ast.Null()
}

func (c *converter) refuse(n *node, what string) ast.Expr { return c.fail(unsupported(c.pos(n), what)) }

// enter counts a node and a level, and reports whether to go on. Pair it with leave.
func (c *converter) enter() bool {
	c.depth++
	c.nodes++
	if c.depth > maxDepth || c.nodes > maxNodes {
		c.fail(tooComplex())
	}
	return c.err == nil
}

func (c *converter) leave() { c.depth-- }

// tokensAt returns the tokens from where DuckDB places n; none if it does not.
func (c *converter) tokensAt(n *node) []token {
	if n.Location == nil {
		return nil
	}
	return c.from(*n.Location)
}

func (c *converter) pos(n *node) int {
	if tokens := c.tokensAt(n); len(tokens) > 0 {
		return tokens[0].pos
	}
	return 0
}

func (c *converter) query(n *node) *ast.Select {
	q := &ast.Select{}
	defer c.leave()
	if !c.enter() {
		return q
	}
	for _, cte := range n.CTEs.Map {
		q.With = append(q.With, ast.CTE{Name: cte.Key, Query: c.query(cte.Value.Query.Node), Columns: cte.Value.Aliases})
	}
	switch {
	case n.Type == "SELECT_NODE":
		c.body(n, q)
	case n.Type != "SET_OPERATION_NODE":
		c.refuse(n, construct(n.Type))
	case slices.Contains([]string{"UNION", "INTERSECT", "EXCEPT"}, n.SetOp):
		q.Set = &ast.SetOp{Op: n.SetOp, All: n.SetAll, Left: c.query(n.Left), Right: c.query(n.Right)}
	default:
		c.refuse(n, construct(n.SetOp))
	}
	for _, m := range n.Modifiers {
		switch m.Type {
		case "DISTINCT_MODIFIER":
			q.Distinct, q.DistinctOn = m.DistinctOn == nil, c.exprs(m.DistinctOn)
		case "ORDER_MODIFIER":
			q.OrderBy = c.orders(m.Orders)
		case "LIMIT_MODIFIER":
			q.Limit = c.count(m.Limit)
			if offset := c.count(m.Offset); offset != nil {
				q.Offset = *offset
			}
		default:
			c.refuse(m, construct(m.Type))
		}
	}
	return q
}

func (c *converter) body(n *node, q *ast.Select) {
	for _, item := range n.Items {
		if item.Class == "STAR" && !item.Columns && item.Alias == "" {
			q.Items = append(q.Items, ast.Item{Expr: &ast.Star{Table: item.Relation}})
			continue
		}
		bare := *item
		bare.Alias = ""
		q.Items = append(q.Items, ast.Item{Expr: c.expr(&bare), Alias: item.Alias})
	}
	if q.From = c.source(n.From); q.From == nil {
		c.liftSeries(n, q)
	}
	q.Where = c.expr(n.Where)
	keys, sets := c.groups(n)
	q.GroupBy, q.GroupSets = c.exprs(keys), sets
	q.Having = c.expr(n.Having)
	if n.Handling != "STANDARD_HANDLING" {
		c.refuse(n, "GROUP BY ALL")
	}
}

func (c *converter) orders(list []order) []ast.Order {
	var orders []ast.Order
	for _, o := range list {
		orders = append(orders, ast.Order{Expr: c.expr(o.Expression), Desc: o.Type == "DESCENDING", NullsFirst: o.Nulls == "NULLS FIRST"})
	}
	return orders
}

// count reads a number of rows. It is nil if n is absent or NULL.
func (c *converter) count(n *node) *int64 {
	if n == nil {
		return nil
	}
	if l, ok := c.expr(n).(*ast.Literal); ok {
		if l.Type == "" {
			return nil
		}
		if v, err := strconv.ParseInt(l.Value, 10, 64); err == nil && l.Type == table.Int && v >= 0 {
			return &v
		}
	}
	c.fail(at(c.pos(n), fault.New(fault.Syntax, "a number of rows must be a whole number, 0 or more", "行数必须是非负整数")))
	return nil
}

func (c *converter) source(n *node) ast.Source {
	defer c.leave()
	if !c.enter() {
		return nil
	}
	switch n.Type {
	case "EMPTY":
	case "BASE_TABLE":
		if len(n.ColumnAliases) > 0 {
			c.refuse(n, "renaming a table's columns")
		}
		return &ast.Table{Schema: n.Schema, Name: n.Table, Alias: n.Alias, Pos: c.pos(n)}
	case "SUBQUERY":
		return &ast.Derived{Query: c.query(n.Subquery.Node), Alias: n.Alias, Columns: n.ColumnAliases}
	case "TABLE_FUNCTION":
		return c.tableFunction(n)
	case "JOIN":
		return c.join(n)
	default:
		c.refuse(n, construct(n.Type))
	}
	return nil
}

func (c *converter) join(n *node) ast.Source {
	j := &ast.Join{Kind: n.JoinType, Left: c.source(n.Left), Right: c.source(n.Right), On: c.expr(n.Condition), Using: n.Using}
	switch {
	case n.RefType == "CROSS":
		j.Kind = "CROSS"
	case n.RefType != "REGULAR":
		c.refuse(n, n.RefType+" JOIN")
	case !slices.Contains([]string{"INNER", "LEFT", "RIGHT", "FULL"}, n.JoinType):
		c.refuse(n, n.JoinType+" JOIN")
	}
	return j
}
