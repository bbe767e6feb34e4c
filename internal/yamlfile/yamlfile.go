// Package yamlfile reads the files that people write by hand. It decodes YAML
// strictly, reports every problem with its line, and remembers where each key
// stands so that later checks can point to it.
package yamlfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"wenshu/internal/fault"
)

// MaxBytes is the size limit of a project file.
const MaxBytes = 4 << 20

// Text returns r without its byte order mark, and as UTF-8 if that mark is UTF-16's.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// ReadText returns the text of the file name in dir: UTF-8, or UTF-16 with a byte order mark.
func ReadText(dir, name string, problems *fault.Problems) (text string, ok bool) {
	file, err := os.Open(filepath.Join(dir, name))
	switch at := (fault.Place{File: name}); {
	case errors.Is(err, fs.ErrNotExist):
		problems.Addf(at, "the file is missing", "缺少该文件")
	case err != nil:
		problems.Addf(at, "cannot open the file: %v", "无法打开文件：%v", err)
	default:
		defer file.Close()
		return Read(name, file, problems)
	}
	return "", false
}

// Read is like ReadText, for a file that is open.
func Read(name string, r io.Reader, problems *fault.Problems) (text string, ok bool) {
	data, err := io.ReadAll(io.LimitReader(Text(r), MaxBytes+1))
	switch at := (fault.Place{File: name}); {
	case err != nil:
		problems.Addf(at, "cannot read the file: %v", "无法读取文件：%v", err)
	case len(data) > MaxBytes:
		problems.Addf(at, "the file is larger than %d MB; split it", "文件超过 %d MB，请拆分", MaxBytes>>20)
	case !utf8.Valid(data):
		problems.Addf(at, "the file is not UTF-8; save it as UTF-8", "文件不是 UTF-8 编码，请另存为 UTF-8")
	default:
		return string(data), true
	}
	return "", false
}

// Node is a part of a decoded file. A part that is absent has the place of its parent.
type Node struct {
	fault.Place
	node *yaml.Node
}

// Decode fills v, a pointer to a struct, from the text of the named file, and
// returns the file's root. ok is false if nothing could be decoded.
func Decode(name, text string, v any, problems *fault.Problems) (root Node, ok bool) {
	root.File = name
	var doc, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&doc)
	if err == nil {
		err = decoder.Decode(&second)
	}
	switch {
	case err == nil && second.Content[0].Tag != "!!null":
		problems.Addf(fault.Place{File: name, Line: second.Line}, "a second YAML document starts here; remove the ---", "这里开始了第二个 YAML 文档，请删除 ---")
		return root, false
	case err != nil && !errors.Is(err, io.EOF):
		report(name, err.Error(), problems)
		return root, false
	case doc.IsZero():
		return root, true
	}
	root.node = doc.Content[0]
	before := len(*problems)
	shaped := checker{name, problems, map[visit]bool{}}.check(root.node, reflect.TypeOf(v))
	err = doc.Decode(v)
	if mismatches, partly := errors.AsType[*yaml.TypeError](err); partly {
		if len(*problems) == before {
			for _, message := range mismatches.Errors {
				report(name, message, problems)
			}
		}
	} else if err != nil {
		report(name, err.Error(), problems)
	}
	return root, shaped && err == nil
}

var linePrefix = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// report records a message of the YAML library at the line that it names.
func report(file, message string, problems *fault.Problems) {
	prefix := linePrefix.FindStringSubmatch(message)
	line, _ := strconv.Atoi(prefix[1])
	problems.Addf(fault.Place{File: file, Line: line},
		"invalid YAML: %s (indent with spaces, and quote text that holds ': ' or ' #' or starts with a quote)",
		"YAML 格式错误：%s（请用空格缩进；含有“: ”“ #”或以引号开头的文字须整体加引号）", message[len(prefix[0]):])
}

// Keys returns the keys of a mapping, in the file's order, each with its part.
func (n Node) Keys(yield func(string, Node) bool) {
	if n.node == nil {
		return
	}
	if n.node.Kind == yaml.AliasNode {
		n.node = n.node.Alias
	}
	if n.node.Kind != yaml.MappingNode {
		return
	}
	for i := 0; i < len(n.node.Content); i += 2 {
		key, part := n.node.Content[i], Node{n.Place, n.node.Content[i+1]}
		part.Line = key.Line
		if key.Tag == "!!merge" {
			for name, merged := range part.Keys {
				if !yield(name, merged) {
					return
				}
			}
		} else if !yield(key.Value, part) {
			return
		}
	}
}

// Get returns the part under a key.
func (n Node) Get(key string) Node {
	for name, part := range n.Keys {
		if name == key {
			return part
		}
	}
	return Node{Place: n.Place}
}

// Has reports whether a key is present.
func (n Node) Has(key string) bool { return n.Get(key).node != nil }

// At returns the place of a key.
func (n Node) At(key string) fault.Place { return n.Get(key).Place }

// List is a list of strings that may be written as a single string.
type List []string

// UnmarshalYAML accepts both forms.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	return node.Decode((*[]string)(l))
}
