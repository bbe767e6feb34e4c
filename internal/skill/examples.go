package skill

import (
	"strings"

	"wenshu/internal/fault"
	"wenshu/internal/sql/ast"
	"wenshu/internal/sql/parse"
)

// Example is a question with SQL, over the stored tables of a source, that is known to answer it.
type Example struct {
	Question, SQL string
	Source        string
	Query         *ast.Select
	Place         fault.Place
}

func (l *loader) defineExamples(f *file) {
	for i, spec := range f.Examples {
		at := f.root.Get("examples").Item(i)
		e := Example{Question: strings.TrimSpace(spec.Question), SQL: strings.TrimSpace(spec.SQL), Source: f.Source, Place: at.At("sql")}
		if e.Question == "" || e.SQL == "" {
			l.Addf(at.Place, "an example needs `question` and `sql`", "示例须有 `question` 和 `sql`")
			continue
		}
		var err error
		if e.Query, err = parse.Query(e.SQL); err != nil {
			l.Add(e.Place, err)
		}
		f.skill.Examples = append(f.skill.Examples, e)
	}
}
