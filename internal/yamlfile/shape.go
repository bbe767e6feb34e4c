package yamlfile

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

// checker compares a document with the type that it will fill. The YAML
// library's own messages name Go types and quote values, which may be secrets.
type checker struct {
	file     string
	problems *fault.Problems
	seen     map[visit]bool // aliases may repeat a node, or contain it
}

type visit struct {
	node *yaml.Node
	as   reflect.Type
}

var (
	unmarshaler = reflect.TypeFor[yaml.Unmarshaler]()
	kindNames   = map[yaml.Kind]lang.Text{
		yaml.ScalarNode:   {En: "a single value", Zh: "单个值"},
		yaml.SequenceNode: {En: "a list such as [a, b]", Zh: "列表，如 [a, b]"},
		yaml.MappingNode:  {En: "lines of `key: value`, with an ASCII colon and a space", Zh: "“键: 值”形式（半角冒号后加空格）"},
	}
)

// check reports unknown keys and parts of the wrong kind, and returns false for the latter.
func (c checker) check(n *yaml.Node, t reflect.Type) bool {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if c.seen[visit{n, t}] || n.Tag == "!!null" || t.Kind() == reflect.Interface {
		return true
	}
	c.seen[visit{n, t}] = true

	want := yaml.ScalarNode
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		want = yaml.MappingNode
	case reflect.Slice:
		want = yaml.SequenceNode
	}
	hasShortForm := reflect.PointerTo(t).Implements(unmarshaler)
	switch {
	case n.Kind == want && want == yaml.MappingNode:
		return c.mapping(n, t)
	case n.Kind == want && want == yaml.SequenceNode:
		ok := true
		for _, item := range n.Content {
			ok = c.check(item, t.Elem()) && ok
		}
		return ok
	case n.Kind == want || hasShortForm && n.Kind != yaml.MappingNode:
		return true
	}
	c.problems.Addf(fault.Place{File: c.file, Line: n.Line}, "expected %s here", "这里应为%s", kindNames[want])
	return false
}

func (c checker) mapping(n *yaml.Node, t reflect.Type) bool {
	ok := true
	fields := fieldsOf(t)
	firstAt := map[string]int{}
	for i := 0; i < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		at := fault.Place{File: c.file, Line: key.Line}
		if line, again := firstAt[key.Value]; again {
			c.problems.Addf(at, "%q is already defined on line %d", "%q 已在第 %d 行定义", key.Value, line)
		}
		firstAt[key.Value] = key.Line
		switch field, known := fields[key.Value]; {
		case key.Tag == "!!merge":
		case t.Kind() == reflect.Map:
			ok = c.check(value, t.Elem()) && ok
		case known:
			ok = c.check(value, field) && ok
		default:
			err := c.problems.Addf(at, "unknown key %q", "未知的键 %q", key.Value).Suggest(key.Value, slices.Collect(maps.Keys(fields)))
			if err.Candidates == nil {
				err.Candidates = slices.Sorted(maps.Keys(fields))
			}
		}
	}
	return ok
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	fields := map[string]reflect.Type{}
	for _, f := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(f.Tag.Get("yaml"), ","); name != "" && name != "-" {
			fields[name] = f.Type
		}
	}
	return fields
}
