package source

import (
	"context"
	"math"
	"strconv"
	"strings"
)

func (p *postgres) guards() guards {
	return guards{timeLimit: true, audit: `
SELECT current_setting('transaction_read_only') = 'on', EXISTS (
  SELECT FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'f', 'v') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND (has_table_privilege(c.oid, 'DELETE, TRUNCATE') OR has_any_column_privilege(c.oid, 'INSERT, UPDATE')))`}
}

// estimate reads the total from the first line of a plan: Limit  (cost=0.00..35.50 rows=2001 width=4).
func (p *postgres) estimate(ctx context.Context, sql string) (float64, error) {
	plan := &collector{maxRows: math.MaxInt} // to stop early would cost the connection
	if err := p.query(ctx, "EXPLAIN "+sql, plan); err != nil {
		return 0, err
	}
	line, _ := plan.Rows[0][0].(string)
	total, _, _ := strings.Cut(line[strings.LastIndex(line, "..")+len(".."):], " ")
	return strconv.ParseFloat(total, 64)
}
