package yamlfile

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

var unmarshaler = reflect.TypeFor[yaml.Unmarshaler]()

// check compares a plain node with the type that it will fill, since the YAML
// library's own messages name Go types and quote values, which may be secrets.
// It reports unknown keys and parts of the wrong kind, and returns false for the latter.
func (r *reporter) check(n *yaml.Node, t reflect.Type) bool {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch kind := t.Kind(); {
	case n.Tag == "!!null" || kind == reflect.Interface:
		return true
	case n.Kind == yaml.MappingNode && (kind == reflect.Struct || kind == reflect.Map):
		return r.checkMapping(n, t)
	case n.Kind == yaml.SequenceNode && kind == reflect.Slice:
		return r.checkList(n, t.Elem())
	case n.Kind == yaml.SequenceNode && reflect.PointerTo(t).Implements(unmarshaler): // a short form
		return r.checkList(n, reflect.TypeFor[string]())
	case n.Kind == yaml.ScalarNode && (t == reflect.TypeFor[string]() && n.Tag == "!!str" || n.Decode(reflect.New(t).Interface()) == nil):
		return true
	}
	r.addf(n, "expected %s here", "这里应为%s", describe(t))
	return false
}

func describe(t reflect.Type) lang.Text {
	switch value := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Duration]():
		return lang.Text{En: "a duration such as 30s", Zh: "时长，如 30s"}
	case value.CanInt() || value.CanFloat():
		return lang.Text{En: "a number", Zh: "数字"}
	case t.Kind() == reflect.Bool:
		return lang.Text{En: "true or false", Zh: " true 或 false"}
	case t.Kind() == reflect.Slice:
		return lang.Text{En: "a list such as [a, b]", Zh: "列表，如 [a, b]"}
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		return lang.Text{En: "lines of `key: value`, with an ASCII colon and a space", Zh: "“键: 值”形式（半角冒号后加空格）"}
	}
	return lang.Text{En: "a single value", Zh: "单个值"}
}

func (r *reporter) checkList(n *yaml.Node, of reflect.Type) bool {
	ok := true
	for _, item := range n.Content {
		if item.Tag == "!!null" { // which the library would leave out in silence
			r.addf(item, "a list cannot hold an empty item or null; for the text, write \"null\"", "列表中不能有空项或 null；若指文字，请写成 \"null\"")
		}
		ok = r.check(item, of) && ok
	}
	return ok
}

func (r *reporter) checkMapping(n *yaml.Node, t reflect.Type) bool {
	ok := true
	fields := fieldsOf(t)
	for key, value := range pairs(n) {
		switch field, known := fields[key.Value]; {
		case t.Kind() == reflect.Map:
			ok = r.check(value, t.Elem()) && ok
		case known:
			ok = r.check(value, field) && ok
		case len(r.said) < maxProblems:
			r.correct(Node{node: n}, key, value, fields)
		}
	}
	return ok
}

// correct reports an unknown key. A misspelt one becomes the key that was meant,
// so that the lack of that is not reported as well.
func (r *reporter) correct(mapping Node, key, value *yaml.Node, fields map[string]reflect.Type) {
	known := slices.Sorted(maps.Keys(fields))
	err := r.addf(key, "unknown key %.40q", "未知的键 %.40q", key.Value).Suggest(key.Value, known)
	if err.Candidates == nil {
		err.Candidates = known
		return
	}
	trial := &reporter{file: r.file, problems: new(fault.Problems), said: map[statement]bool{}}
	if meant := err.Candidates[0]; !mapping.Has(meant) && trial.check(value, fields[meant]) {
		key.Value = meant
		*r.problems = append(*r.problems, *trial.problems...)
	}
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
