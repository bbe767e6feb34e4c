package yamlfile_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/yamlfile"
)

type document struct {
	Name    string               `yaml:"name"`
	On      bool                 `yaml:"on"`
	Rows    int                  `yaml:"rows"`
	Timeout time.Duration        `yaml:"timeout"`
	Words   yamlfile.List        `yaml:"words"`
	Labels  map[string]string    `yaml:"labels"`
	Parts   map[string]*document `yaml:"parts"`
	Extra   any                  `yaml:"extra"`
}

func decode(text string) (d document, root yamlfile.Node, ok bool, problems string) {
	var found fault.Problems
	root, ok = yamlfile.Decode("f", text, &d, &found)
	return d, root, ok, found.In(lang.En)
}

func TestDecode(t *testing.T) {
	d, root, ok, problems := decode(`name: 1.10
words: no
labels: {01: a, null: b, 0x10: c, true: d}
parts:
  a: &a {name: first, rows: 1}
  b: &b {name: second, on: true}
  c:
    <<: [*a, *b]
    rows: 3
`)
	want := document{
		Name: "1.10", Words: yamlfile.List{"no"}, Labels: map[string]string{"01": "a", "null": "b", "0x10": "c", "true": "d"},
		Parts: map[string]*document{"a": {Name: "first", Rows: 1}, "b": {Name: "second", On: true}, "c": {Name: "first", On: true, Rows: 3}},
	}
	if !ok || problems != "" || !reflect.DeepEqual(d, want) {
		t.Fatalf("got %+v, %s", d, problems)
	}
	c := root.Get("parts").Get("c")
	var keys []string
	for key, part := range c.Keys {
		keys = append(keys, key+" "+part.String())
	}
	if got := strings.Join(keys, ", "); got != "name f:5, on f:6, rows f:9" {
		t.Errorf("keys: %s", got)
	}
	if c.Has("words") || c.At("words").Line != 7 {
		t.Errorf("an absent key is at %s", c.At("words"))
	}
}

// bomb returns levels of lists or merges, each nine times the one before.
func bomb(format string) string {
	var b strings.Builder
	b.WriteString("extra:\n  l0: &l0 {a: b}\n")
	for i := range 12 {
		fmt.Fprintf(&b, "  l%d: &l%[1]d "+format+"\n", i+1, strings.Repeat(fmt.Sprintf("*l%d, ", i), 9))
	}
	return b.String()
}

func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

var refused = []struct {
	text, want string
	usable     bool
}{
	{"nmae: a", `f:1: unknown key "nmae" (did you mean name?)`, true},
	{"name: a\nname: b", `f:2: "name" is already defined on line 1`, true},
	{"parts:\n  a: &a {zzzzzz: 1}\n  b: {<<: *a}\n  c: *a", `f:2: unknown key "zzzzzz"`, true},
	{"words: [a, ~]", "f:1: a list cannot hold an empty item", true},
	{"name：a", "f:1: expected lines of `key: value`, with an ASCII colon", false},
	{"on: hunter2", "f:1: expected true or false here", false},
	{"rows: hunter2", "f:1: expected a number here", false},
	{"\ntimeout: 10", "f:2: expected a duration such as 30s here", false},
	{"words: [[a]]", "f:1: expected a single value here", false},
	{"words: {a: b}", "f:1: expected a list", false},
	{"labels: {[a]: b}", "f:1: a key must be plain text", false},
	{"labels: {<<: a}", "f:1: << merges only mappings", false},
	{"name: a\nrows: b: c", "f:2: invalid YAML", false},
	{"name: *nothing", "invalid YAML: unknown anchor", false},
	{"name: a\n---\nname: b", "f:2: a second YAML document", false},
	{"extra: &a [*a]", "holds an alias of itself", false},
	{"labels: &a {<<: *a}", "holds an alias of itself", false},
	{"extra: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), "nested more than 32 deep", false},
	{bomb("[%s]"), "with its aliases written out, the file is larger than 8 MB", false},
	{bomb("{<<: [%s]}"), "with its aliases written out", false},
	{"name: &a " + strings.Repeat("x", 100_000) + "\nwords: [" + strings.Repeat("*a, ", 100) + "]", "with its aliases written out", false},
	{"labels:\n" + numbered(5001, "  k%d: v\n"), "f:2: there are more than 5000 entries", false},
}

func TestRefusals(t *testing.T) {
	for _, c := range refused {
		_, _, ok, problems := decode(c.text)
		if ok != c.usable || !strings.Contains(problems, c.want) || strings.Contains(problems, "\n") || strings.Contains(problems, "hunter2") {
			t.Errorf("%.60q: got %t, %.300s; want only %s", c.text, ok, problems, c.want)
		}
	}
}

func TestOddSpacesAreNamed(t *testing.T) {
	for _, text := range []string{"on: true\nname:\u00a0a\nrows: 1", "labels:\n\u3000a: b"} {
		if _, _, _, problems := decode(text); !strings.Contains(problems, "f:2: this line has a no-break or full-width space") {
			t.Errorf("%q: got %s", text, problems)
		}
	}
	if d, _, _, problems := decode("name: |\n  \u3000a"); problems != "" || d.Name != "\u3000a" {
		t.Errorf("in text: got %q, %s", d.Name, problems)
	}
}

func TestAFloodOfProblemsIsCut(t *testing.T) {
	if _, _, _, problems := decode(strings.Repeat("name: a\n", 20_000)); strings.Count(problems, "\n") != 99 {
		t.Errorf("got %d lines", strings.Count(problems, "\n")+1)
	}
}

func TestRead(t *testing.T) {
	for data, want := range map[string]string{
		"问\r\n答\r\r":                             "问\n答\n\n",
		"\xef\xbb\xbf问":                          "问",
		"\xff\xfe\xee\x95":                       "问",
		"\xfe\xff\x95\xee":                       "问",
		"\xce\xca\xca\xfd: a":                    "f: the file is not UTF-8; save it as UTF-8",
		strings.Repeat("#", yamlfile.MaxBytes+1): "f: the file is larger than 4 MB; split it",
	} {
		var problems fault.Problems
		if text, _ := yamlfile.Read("f", strings.NewReader(data), &problems); text+problems.In(lang.En) != want {
			t.Errorf("%.20q: got %.20q, %v", data, text, problems.Err())
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range refused {
		f.Add(c.text[:min(len(c.text), 1000)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, root, ok, problems := decode(text)
		if !ok && problems == "" {
			t.Error("refused with no problem")
		}
		keys := 0
		for key := range root.Get("labels").Keys {
			keys++
			if _, decoded := d.Labels[key]; !decoded {
				t.Errorf("the key %q was not decoded", key)
			}
		}
		if ok && keys != len(d.Labels) {
			t.Errorf("%d keys for %v", keys, d.Labels)
		}
	})
}

// BenchmarkWorstCases reads the files within the size limit that take longest.
func BenchmarkWorstCases(b *testing.B) {
	for name, text := range map[string]string{
		"alias bomb":    bomb("[%s]"),
		"one mapping":   "labels:\n" + numbered(280_000, "  k%d: v\n"),
		"many mappings": "extra:\n- &a\n" + numbered(5000, "  k%d: v\n") + strings.Repeat("- *a\n", 40),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				decode(text)
			}
		})
	}
}
