package disclose

import (
	"slices"
	"testing"

	"wenshu/internal/catalog"
	"wenshu/internal/link"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/parse"
	"wenshu/internal/table"
)

func TestSpellingKeepsTheMeaning(t *testing.T) {
	for _, text := range []string{
		`a - (b - c) * -(d + 1) / (e / f) % 2`, `- -a - -1`, `(a or b) and not (c and d)`, `(a = b) = (c is null)`, `not (a or b) is null`, `(a = 1) is not null`,
		`a not in (1, 2) or b between 1 and 2.50`, `a is distinct from b`, `a not like 'it''s\_%' or b ilike 'x' || c`, `a ~ '^x'`,
		`count(*) filter (where a > 0) / count(distinct b)`, `case a when 1 then 'x' else null end`, `cast(a as decimal(9, 2)) + b::float`, `cast(a as int)`,
		`extract(epoch from a - b) / 3600`, `date_trunc('month', a) + interval '3 days'`, `a >= date '2026-01-31' and b < timestamp '2026-01-31 08:00:00'`,
		`percentile_cont(0.9) within group (order by a)`, `median(a)`, `coalesce("order", "a b", 金额) is true`, `left(a, 3) || trim(b)`, `current_date - a`, `substring(a from 2 for 3)`,
	} {
		want, err := parse.Expr(text)
		if err != nil {
			t.Fatal(text, err)
		}
		spelt := spell(want, func(c *ast.Column) string { return quote(c.Name) })
		got, err := parse.Expr(spelt)
		if err != nil || !ast.Equal(unplacedCasts(got), unplacedCasts(want)) {
			t.Errorf("%s is spelt %s: %v", text, spelt, err)
		}
	}
}

func unplacedCasts(e ast.Expr) ast.Expr {
	e = ast.MapChildren(e, unplacedCasts)
	if c, ok := e.(*ast.Cast); ok {
		c.Pos = 0
	}
	return e
}

func TestReservedWords(t *testing.T) {
	if !slices.IsSorted(reserved) {
		t.Error("the list is searched by halves, so it must be in order")
	}
	for _, word := range reserved {
		if _, err := parse.Query("select " + quote(word) + " from " + quote(word)); err != nil {
			t.Errorf("%s: %v", word, err)
		}
	}
}

func TestOneLineSQL(t *testing.T) {
	if got := oneLineSQL("select 'a  -- b', -- it's a note\n  \"x  y\" /* and\nanother */ from t;\n"); got != `select 'a  -- b', "x  y" from t` {
		t.Error(got)
	}
}

func TestPrivateNames(t *testing.T) {
	for want, columns := range map[bool][][2]string{
		true: {{"phone"}, {"sbCustEmail"}, {"user_pwd"}, {"access_token"}, {"BillingAddress"}, {"id_card"}, {"IDNumber"}, {"apiKey"}, {"身份证号"}, {"收货地址"},
			{"c1", "联系电话"}, {"c2", "手机号，可为空"}, {"c3", "E-mail of the owner"}},
		false: {{"city"}, {"hotel"}, {"shipping"}, {"phone_brand"}, {"order_no"}, {"birth_place"}, {"category", "品类：手机、电话机"}, {"channel", "Channel, such as email"}},
	} {
		for _, c := range columns {
			if privateName(catalog.Column{Name: c[0], Comment: c[1], Type: table.Text}) != want {
				t.Errorf("%q should be private: %v", c, want)
			}
		}
	}
}

func TestPrivateValues(t *testing.T) {
	for want, values := range map[bool][]string{
		true: {"ann@example.com", "13812345678", "call 138-1234-5678", "+44 20 7946 0000", "(555) 010-1234", "010-12345678", "11010119900307123X", "123-45-6789",
			"4111 1111 1111 1111", "10.1.2.3", "$2b$12$abc", "d41d8cd98f00b204e9800998ecf8427e", "sk-abcdefghijklmnop", "中山路12号", "12 High Street"},
		false: {"2026-01-31", "2026-01-31 08:00:00", "20260131080000", "SKU-10023", "南京路店", "3.14", "A-1", "iPhone 15"},
	} {
		for _, v := range values {
			if privateValue(v) != want {
				t.Errorf("%q should be private: %v", v, want)
			}
		}
	}
	mostly := link.Column{Values: append(slices.Repeat([]string{"shop"}, 20), "13812345678"), Complete: true}
	if got := Shareable(mostly); len(got.Values) != 20 || got.Complete {
		t.Errorf("with one private value in many: %+v", got)
	}
	if got := Shareable(link.Column{Values: []string{"unknown", "13812345678"}}); got.Values != nil {
		t.Errorf("with one private value in two: %+v", got)
	}
}
