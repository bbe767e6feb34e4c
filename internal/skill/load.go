package skill

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/yamlfile"
)

// loader builds a Model and collects its problems. A definition with a problem
// stays in the model, half built, so that its users are not reported as well.
type loader struct {
	*Model
	fault.Problems
	specs map[*Table]tableSpec
}

// file is a decoded model.yaml.
type file struct {
	Spec
	root  yamlfile.Node
	skill *Skill
}

// Load reads the skills of the project in dir, whose sources have the given
// names. It returns either a model or every problem that it found.
func Load(dir string, sources []string) (*Model, fault.Problems) {
	l := &loader{
		Model: &Model{tables: map[string]*Table{}, dimensions: map[string]*Dimension{}, metrics: map[string]*Metric{}, terms: map[string]*Term{}},
		specs: map[*Table]tableSpec{},
	}
	files, readable := l.read(dir)
	if !readable {
		return nil, l.Problems
	}
	for _, f := range files {
		l.declareTables(f, sources)
	}
	// Each pass may use what the earlier ones built, in any skill.
	for _, pass := range []func(*file){l.defineKeys, l.defineJoins, l.connectTables, l.defineTimes, l.defineDimensions, l.defineMetrics, l.defineFormulas, l.defineTerms, l.defineChoices} {
		for _, f := range files {
			pass(f)
		}
	}
	if l.Problems != nil {
		return nil, l.Problems
	}
	return l.Model, nil
}

func (l *loader) read(dir string) (files []*file, readable bool) {
	readable = true
	digest := sha256.New()
	entries, _ := os.ReadDir(filepath.Join(dir, "skills")) // no folder is reported as no skills
	for _, entry := range entries {
		folder := path.Join("skills", entry.Name())
		if info, err := os.Stat(filepath.Join(dir, folder)); err != nil || !info.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		f := &file{skill: l.readSkill(dir, folder)}
		name := path.Join(folder, "model.yaml")
		text, ok := yamlfile.ReadText(dir, name, &l.Problems)
		if ok {
			f.root, ok = yamlfile.Decode(name, text, &f.Spec, &l.Problems)
		}
		digest.Write([]byte(text))
		readable = readable && ok
		l.Skills, files = append(l.Skills, f.skill), append(files, f)
	}
	if files == nil {
		l.Addf(fault.Place{File: "skills"}, "there is no skill; add skills/NAME/SKILL.md and skills/NAME/model.yaml", "没有任何技能；请添加 skills/名称/SKILL.md 和 skills/名称/model.yaml")
	}
	l.Digest = hex.EncodeToString(digest.Sum(nil))
	return files, readable
}

// frontMatter is the head of SKILL.md, with the keys of the Agent Skills format.
type frontMatter struct {
	Name          string            `yaml:"name"`
	Description   string            `yaml:"description"`
	Version       string            `yaml:"version"`
	License       string            `yaml:"license"`
	Compatibility string            `yaml:"compatibility"`
	AllowedTools  list              `yaml:"allowed-tools"`
	Metadata      map[string]string `yaml:"metadata"`
}

var skillFile = regexp.MustCompile(`(?s)^(\s*---[ \t]*\r?\n.*?\n)---[ \t]*(?:\r?\n(.*))?$`)

func (l *loader) readSkill(dir, folder string) *Skill {
	name := path.Join(folder, "SKILL.md")
	text, ok := yamlfile.ReadText(dir, name, &l.Problems)
	if !ok {
		return &Skill{}
	}
	var head frontMatter
	parts := skillFile.FindStringSubmatch(text)
	if parts == nil {
		parts = make([]string, 3)
	}
	root, ok := yamlfile.Decode(name, parts[1], &head, &l.Problems)
	switch {
	case !ok:
	case head.Name == "" || head.Description == "":
		l.Addf(fault.Place{File: name, Line: 1}, "the file must begin with `name` and `description` between two lines of ---", "文件须以两行 --- 之间的 `name` 和 `description` 开头")
	case head.Name != path.Base(folder):
		l.Addf(root.At("name"), "the name must be the folder's, %q", "name 须与文件夹同名：%q", path.Base(folder))
	}
	if head.Version == "" {
		head.Version = head.Metadata["version"]
	}
	return &Skill{Name: head.Name, Description: head.Description, Version: head.Version, Notes: strings.TrimSpace(parts[2])}
}

// names checks that a new metric, dimension or term has a name of its own.
func (l *loader) names(f *file, name string, spec namesSpec, at yamlfile.Node) Names {
	var taken *Names
	if d := l.dimensions[name]; d != nil {
		taken = &d.Names
	} else if m := l.metrics[name]; m != nil {
		taken = &m.Names
	} else if t := l.terms[name]; t != nil {
		taken = &t.Names
	}
	if taken != nil {
		l.Addf(at.Place, "the name %q is already used at %s", "名称 %q 已在 %s 使用", name, taken.Place)
	}
	label := lang.Text{En: name, Zh: name}
	if spec.En != "" {
		label.En = spec.En
	}
	if spec.Zh != "" {
		label.Zh = spec.Zh
	}
	return Names{Name: name, Label: label, Synonyms: words(spec.Synonyms), Description: strings.TrimSpace(spec.Description), Skill: f.skill, Place: at.Place}
}

// words returns the entries of a list of business words. YAML does not split at
// Chinese commas, which people type all the same.
func words(entries []string) []string {
	var all []string
	for _, entry := range entries {
		for word := range strings.FieldsFuncSeq(entry, func(r rune) bool { return strings.ContainsRune(",，、", r) }) {
			if word = strings.TrimSpace(word); word != "" {
				all = append(all, word)
			}
		}
	}
	return all
}

// oneOf checks the value of a key that has a few choices, and may be left out.
func (l *loader) oneOf(at yamlfile.Node, key, value string, choices ...string) {
	if value != "" && !slices.Contains(choices, value) {
		l.Addf(at.At(key), "`%s` must be one of: %s", "`%s` 只能是：%s", key, strings.Join(choices, ", "))
	}
}

// find returns the definition of that name, or reports that there is none.
func find[T any](l *loader, defined map[string]*T, kind lang.Text, name string, at fault.Place) *T {
	found := defined[name]
	if found == nil {
		var known []string
		for name := range defined {
			known = append(known, name)
		}
		l.Addf(at, "no %s is named %q", "没有名为 %[2]q 的%[1]s", kind, name).Suggest(name, known)
	}
	return found
}

var (
	aTable     = lang.Text{En: "table", Zh: "表"}
	aDimension = lang.Text{En: "dimension", Zh: "维度"}
	aMetric    = lang.Text{En: "metric", Zh: "指标"}
)

func (l *loader) defineChoices(f *file) {
	if f.DefaultMetric != "" {
		f.skill.DefaultMetric = find(l, l.metrics, aMetric, f.DefaultMetric, f.root.At("default_metric"))
	}
	if f.DefaultQuantity != "" {
		f.skill.DefaultQuantity = find(l, l.metrics, aMetric, f.DefaultQuantity, f.root.At("default_quantity"))
	}
	for _, name := range words(f.Prefer) {
		f.skill.Prefer = append(f.skill.Prefer, find(l, l.dimensions, aDimension, name, f.root.At("prefer")))
	}
	for _, text := range f.Questions {
		f.skill.Questions = append(f.skill.Questions, Question{text, f.root.At("questions")})
	}
}
