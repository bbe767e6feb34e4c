package llm

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/eino-contrib/jsonschema"
)

// signatures describes tools in the manner of TypeScript, which takes far fewer tokens than JSON Schema.
func signatures(tools []tool) string {
	var lines []string
	for _, t := range tools {
		if t.description != "" {
			lines = append(lines, "// "+t.description)
		}
		lines = append(lines, fmt.Sprintf("%s(%s)", t.name, typeOf(t.arguments)))
	}
	return strings.Join(lines, "\n")
}

func typeOf(s *jsonschema.Schema) string {
	switch {
	case s == nil:
		return "any"
	case s.Const != nil:
		return literal(s.Const)
	case s.Enum != nil:
		return union(s.Enum, literal)
	case s.AnyOf != nil || s.OneOf != nil:
		return union(slices.Concat(s.AnyOf, s.OneOf), typeOf)
	case s.TypeEnhanced != nil:
		return union(s.TypeEnhanced, func(name string) string { return typeNamed(name, s) })
	}
	return typeNamed(s.Type, s)
}

func typeNamed(name string, s *jsonschema.Schema) string {
	switch name {
	case "":
		return "any"
	case "array":
		item := typeOf(s.Items)
		if strings.Contains(item, "|") && s.Items.Type != "object" {
			item = "(" + item + ")"
		}
		return item + "[]"
	case "object":
		var fields []string
		for p := s.Properties.Oldest(); p != nil; p = p.Next() {
			field := p.Key + "?: "
			if slices.Contains(s.Required, p.Key) {
				field = p.Key + ": "
			}
			if field += typeOf(p.Value); p.Value.Description != "" {
				field += " /* " + p.Value.Description + " */"
			}
			fields = append(fields, field)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return name
}

func union[T any](members []T, show func(T) string) string {
	shown := make([]string, len(members))
	for i, member := range members {
		shown[i] = show(member)
	}
	return strings.Join(shown, "|")
}

// literal returns a value of a schema as JSON, with < and > as they are.
func literal(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // the values of a schema are JSON
	return strings.TrimSpace(text.String())
}
