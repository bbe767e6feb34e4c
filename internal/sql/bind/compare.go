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
	if op == "=" {
		b.matchKeys(args)
	}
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

// matchKeys reads a text column as an integer if it is tested for equality with an integer column.
// A skill must say so itself, since its joins rely on keys that are unique as they are compared.
func (b *binder) matchKeys(sides []*Expr) {
	if !b.Free || len(sides) != 2 {
		return
	}
	for i, e := range sides {
		if other := sides[1-i]; e.Type == table.Text && e.AsStored().Op == OpColumn && other.Type == table.Int && other.Op == OpColumn {
			sides[i] = b.convert(e, table.Int)
		}
	}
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
