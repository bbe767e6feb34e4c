package dialect

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/sql/bind"
	"wenshu/internal/sql/parse"
)

func bound(t *testing.T, sql string) *bind.Statement {
	t.Helper()
	tree, err := parse.Query(sql)
	if err != nil {
		t.Fatal(err)
	}
	s, err := bind.Bind(tree, bind.Env{Catalog: catalog.New(nil), Zone: time.UTC})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestMissingEntryIsUnsupported(t *testing.T) {
	d := Postgres()
	delete(d.templates, "lower")
	if _, err := d.Print(bound(t, "select lower('A')"), 1); !fault.Is(err, fault.Unsupported) {
		t.Errorf("got %v", err)
	}
	if a, b := slices.Sorted(maps.Keys(Postgres().formats)), slices.Sorted(maps.Keys(DuckDB().formats)); !slices.Equal(a, b) {
		t.Errorf("formats differ: %v and %v", a, b)
	}
}

func TestLengthIsLimited(t *testing.T) {
	sql := "select 1"
	for range 40 { // each level prints the one inside it twice
		sql = "select length(substr('a', (" + sql + ")))"
	}
	if _, err := Postgres().Print(bound(t, sql), 1); !fault.Is(err, fault.Unsupported) {
		t.Errorf("got %v", err)
	}
}

func TestInitials(t *testing.T) {
	for name, want := range map[string]string{"order_items": "oi", "OrderItems": "oi", "T_ORD_2024": "to", "订单": "订单", "2024": ""} {
		if got := initials(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

// readLiteral reads a string literal as the lexers of both engines do, and returns what follows it.
func readLiteral(sql string) (text, rest string) {
	sql, escapes := strings.CutPrefix(sql, "E")
	var b strings.Builder
	for i := 1; i < len(sql); i++ {
		switch {
		case escapes && sql[i] == '\\', strings.HasPrefix(sql[i:], "''"):
			i++
		case sql[i] == '\'':
			return b.String(), sql[i+1:]
		}
		b.WriteByte(sql[i])
	}
	return "", "unclosed"
}

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"", "'", `\`, `\'`, `'' \\ --`, "北京\n'"} {
		f.Add(seed)
	}
	dialects := []*Dialect{Postgres(), DuckDB()}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range dialects {
			if got, rest := readLiteral(d.quote(text) + ";"); got != text || rest != ";" {
				t.Errorf("%s: %q is read as %q, then %q", d.Name, text, got, rest)
			}
		}
		taken := names{}
		if a, b := taken.take(text), taken.take(text); a == b || a == "" || len(b) > 63 || !utf8.ValidString(b) {
			t.Errorf("%q is named %q and %q", text, a, b)
		}
	})
}
