package bind

import (
	"regexp"
	"slices"
	"strings"

	"wenshu/internal/catalog"
	"wenshu/internal/table"
)

var uuidPattern = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// compare binds a comparison or an IN list. Where the meaning allows, it
// compares a converted column in its stored form, so that an index can serve.
func (b *binder) compare(op string, args []*Expr) *Expr {
	k := kind{Type: common(args)}
	if k.Type == table.Decimal {
		k.scale = maxScale(args)
	}
	args[0] = typed(args[0], k)
	at := slices.IndexFunc(args, func(e *Expr) bool { return !e.constant() })
	if at < 0 {
		return call(op, table.Bool, args...)
	}
	stored := make([]*Expr, len(args))
	for i, e := range args {
		if stored[i] = b.asStored(op, e, args[at]); stored[i] == nil {
			return call(op, table.Bool, args...)
		}
	}
	return call(op, table.Bool, stored...)
}

// asStored returns e in the form that column is converted from, or nil if op would then mean something else.
func (b *binder) asStored(op string, e, column *Expr) *Expr {
	// Elsewhere than in a filter the converted column may be a key of GROUP BY.
	if column.Op == opWallClock && b.scope.filtering {
		return b.asInstant(e, column)
	}
	if !column.comparesAsStored() {
		return nil
	}
	form, isText := column.stored.Form, e.isLiteral(table.Text)
	switch {
	case form != catalog.Padded && op != "=" && op != "<>" && op != "in":
		return nil
	case e.stored != nil && e.stored.Form == form && (form != catalog.Enum || e.stored.Native == column.stored.Native):
		return e.Args[0]
	case isText && form == catalog.Padded && !strings.HasSuffix(e.Value, " "),
		isText && form == catalog.UUID && uuidPattern.MatchString(e.Value),
		isText && form == catalog.Enum && slices.Contains(column.stored.Labels, e.Value):
		return e
	}
	return nil
}
