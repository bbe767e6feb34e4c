package yamlfile

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"
)

// The limits of a file with its aliases written out.
const (
	maxExpanded = 2 * MaxBytes
	nodeBytes   = 16 // what a value counts for, besides its text
	maxDepth    = 32
	maxKeys     = 5000 // of one mapping; the YAML library compares every two
)

// expander copies a document without its aliases, merges and repeated keys.
type expander struct {
	*reporter
	room   int
	failed bool
}

func (x *expander) fail(n *yaml.Node, en, zh string, args ...any) {
	if !x.failed {
		x.addf(n, en, zh, args...)
	}
	x.failed = true
}

func (x *expander) expand(n *yaml.Node, depth int) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	plain := *n
	plain.Content = nil
	switch x.room -= nodeBytes + len(n.Value); {
	case x.room < 0:
		x.fail(n, "with its aliases written out, the file is larger than %d MB; split it", "展开别名后文件超过 %d MB，请拆分", maxExpanded>>20)
	case depth > maxDepth:
		x.fail(n, "this is nested more than %d deep, or holds an alias of itself", "这里嵌套超过 %d 层，或引用了自身", maxDepth)
	}
	for _, child := range n.Content {
		if x.failed {
			return &plain
		}
		plain.Content = append(plain.Content, x.expand(child, depth+1))
	}
	if n.Kind == yaml.MappingNode && !x.failed {
		plain.Content = x.merged(&plain)
	}
	return &plain
}

// merged returns the content of a mapping whose parts are plain. As YAML has it,
// its own keys win over merged ones, and an earlier merge over a later.
func (x *expander) merged(mapping *yaml.Node) (content []*yaml.Node) {
	own := map[string]*yaml.Node{}
	for key := range pairs(mapping) {
		switch first := own[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			x.fail(key, "a key must be plain text; quote it", "键须是普通文字，请加引号")
		case first != nil:
			x.addf(key, "%q is already defined on line %d", "%q 已在第 %d 行定义", key.Value, first.Line)
		default:
			own[key.Value] = key
		}
	}
	for key, value := range pairs(mapping) {
		if key.Tag != "!!merge" {
			if key.Tag = "!!str"; own[key.Value] == key { // so that 01 and null stay as written
				content = append(content, key, value)
			}
			continue
		}
		sources := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			sources = value.Content
		}
		if slices.ContainsFunc(sources, func(source *yaml.Node) bool { return source.Kind != yaml.MappingNode }) {
			x.fail(key, "<< merges only mappings", "<< 只能合并“键: 值”形式的内容")
			return nil
		}
		for _, source := range sources {
			for key, value := range pairs(source) {
				if own[key.Value] == nil {
					own[key.Value], content = key, append(content, key, value)
				}
			}
		}
	}
	if len(content) > 2*maxKeys {
		x.fail(mapping, "there are more than %d entries here; split them, or keep them in a table", "这里超过 %d 项；请拆分，或放进数据表", maxKeys)
	}
	return content
}

// pairs returns the keys and values of a mapping.
func pairs(mapping *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}
