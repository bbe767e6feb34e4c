package catalog

import (
	"strings"
	"testing"
)

func TestTable(t *testing.T) {
	near := func(name string) *Table { return &Table{Schema: "public", Name: name, Path: []string{name}} }
	far := func(schema, name string) *Table {
		return &Table{Schema: schema, Name: name, Path: []string{schema, name}}
	}
	c := New([]*Table{near("ab"), near("AB"), near("orders"), far("old", "Orders"), far("old", "logs"), far("new", "logs"), far("old", "门店")})
	for _, test := range []struct{ schema, name, want string }{
		{"", "AB", "AB"},
		{"", "Ab", "several tables"},
		{"", "Orders", "orders"},
		{"OLD", "orders", "old.Orders"},
		{"", "门店", "old.门店"},
		{"", "logs", "old.logs, new.logs"},
		{"new", "orders", `no table "new.orders"`},
		{"", "order", "did you mean orders"},
	} {
		found, err := c.Table(test.schema, test.name)
		if err == nil && found.String() != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v: got %v, %v", test, found, err)
		}
	}
}

func TestColumn(t *testing.T) {
	table := Table{Columns: []Column{{Name: "ab"}, {Name: "AB"}, {Name: "Qty"}}}
	if table.Column("AB").Name != "AB" || table.Column("qty").Name != "Qty" || table.Column("Ab") != nil || table.Column("x") != nil {
		t.Error("a name did not match by the rule")
	}
}
