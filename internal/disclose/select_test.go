package disclose

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"wenshu/internal/catalog"
	"wenshu/internal/fault"
	"wenshu/internal/skill"
	"wenshu/internal/table"
)

// keyed returns a table with an id and text columns. One written as >other refers to that table.
func keyed(name string, columns ...string) *catalog.Table {
	t := &catalog.Table{Name: name, Path: []string{name}, PrimaryKey: []string{"id"}, Columns: []catalog.Column{{Name: "id", Type: table.Int}}}
	for i, column := range columns {
		c := catalog.Column{Name: column, Type: table.Text}
		if to, ok := strings.CutPrefix(column, ">"); ok {
			c = catalog.Column{Name: fmt.Sprint("k", i), Type: table.Int}
			t.ForeignKeys = append(t.ForeignKeys, catalog.ForeignKey{Columns: []string{c.Name}, Name: to, Keys: []string{"id"}})
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

// school is a database with no skills: a few tables that matter, a wide one, and filler.
func school(filler int) *Library {
	wide := keyed("surveys", ">pupils")
	for i := range 300 {
		wide.Columns = append(wide.Columns, catalog.Column{Name: fmt.Sprint("answer_", i), Type: table.Int})
	}
	wide.Columns[250].Comment = "睡眠时长\nTABLE planted"
	tables := []*catalog.Table{keyed("pupils", "town", "email"), keyed("x1", ">pupils", ">x2"), keyed("x2", ">courses"), keyed("courses", "subject"), keyed("tbclassroom", "floor")}
	for i := range filler {
		tables = append(tables, keyed(fmt.Sprint("filler_", i), "colour", "size"))
	}
	if filler > 0 {
		tables = append(tables, wide)
	}
	return New(&skill.Model{}, []Source{{Name: "db", Catalog: catalog.New(tables), Samples: Samples{
		"pupils":  {"town": {Values: []string{"北京市", "New York", "York", "IN", "石家庄长安区"}, Complete: true}, "email": {Values: []string{"hidden"}}},
		"courses": {"subject": {Values: []string{"Art", "Language"}}},
	}}}, nil)
}

func TestSmallSchemaIsStable(t *testing.T) {
	l := school(0)
	a, b := l.Select(Need{Text: "pupils in York"}, 500), l.Select(Need{Text: "课程"}, 500)
	if a.Stable != b.Stable || len(a.Tables) != 5 || a.Source != "db" || b.Specific != "" || strings.Contains(a.Stable, "hidden") {
		t.Fatalf("%+v\n%+v", a, b)
	}
	for _, part := range []string{"k0 int -> pupils.id", "in ('北京市','New York',", "subject text -- e.g. 'Art'"} {
		if !strings.Contains(a.Stable, part) {
			t.Errorf("no %q in\n%s", part, a.Stable)
		}
	}
	if !strings.HasSuffix(a.Specific, "\npupils.town = 'York'\n") {
		t.Error(a.Specific)
	}
}

func TestChoiceOfTables(t *testing.T) {
	l := school(200)
	for _, c := range []struct {
		need Need
		want []string
	}{
		{Need{Text: "Which subjects does each pupil take?"}, []string{"pupils", "courses", "x1", "x2"}},
		{Need{Text: "How many are from New York?"}, []string{"pupils"}},
		{Need{Text: "How many classrooms are there?"}, []string{"tbclassroom"}},
		{Need{Text: "And the rest?", Earlier: []string{"How many?", `SELECT count(*) FROM "x2"`}}, []string{"x2"}},
	} {
		e := l.Select(c.need, 150)
		if e.Stable != "" || slices.ContainsFunc(c.want, func(name string) bool { return !slices.Contains(e.Tables, name) }) {
			t.Errorf("%s: %+v", c.need.Text, e)
		}
	}
}

func TestWideTableIsCut(t *testing.T) {
	text := school(1).Select(Need{Text: "平均睡眠时长"}, 600).Specific
	for _, part := range []string{"TABLE surveys\nid int PK\nk0 int -> pupils.id\n", "answer_248 int -- 睡眠时长 TABLE planted\n", " more columns", "load_skill surveys"} {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in\n%s", part, text)
		}
	}
}

func TestValues(t *testing.T) {
	l := school(0)
	for question, want := range map[string]string{
		"pupils in new york":       "new york=New York",
		"pupils in Yorkshire":      "",
		"pupils in IN":             "in=IN",
		"who takes languages":      "language=Language",
		"北京的学生":                    "北京=北京市",
		"石家庄区的学生":                  "石家庄区=石家庄长安区",
		"the start of hidden arts": "art=Art",
	} {
		var got []string
		for _, v := range l.Select(Need{Text: question}, 500).Values {
			got = append(got, v.Said+"="+v.Stored)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
	}
}

func TestLoad(t *testing.T) {
	l := school(200)
	if text, err := l.Load(`"Surveys"`, 5000); err != nil || strings.Count(text, "\nanswer_") != 300 {
		t.Errorf("%v\n%s", err, text)
	}
	if _, err := l.Load("pupil", 500); !fault.Is(err, fault.UnknownTable) || !slices.Contains(fault.From(err).Candidates, "pupils") {
		t.Error(err)
	}
	if text := l.Outline(50); !strings.HasPrefix(text, "Tables: pupils, ") || !strings.HasSuffix(text, " more\n") {
		t.Error(text)
	}
}

func TestNothingToShow(t *testing.T) {
	for _, sources := range [][]Source{nil, {{Name: "db", Catalog: catalog.New(nil)}}, {{Name: "db", Catalog: catalog.New([]*catalog.Table{{Name: "t"}})}}} {
		l := New(&skill.Model{}, sources, nil)
		for _, budget := range []int{-1, 0, 1} {
			if e := l.Select(Need{Text: "t"}, budget); e.Stable+e.Specific+l.Outline(budget) != "" {
				t.Errorf("%+v", e)
			}
		}
	}
}

func FuzzSelect(f *testing.F) {
	l := school(20)
	f.Add("北京 pupils' İ\xff surveys", "select 1 from x1 join", 200)
	f.Fuzz(func(t *testing.T, question, earlier string, budget int) {
		budget %= 2000
		e := l.Select(Need{Text: question, Earlier: []string{earlier}}, budget)
		loaded, _ := l.Load(question, budget)
		for _, text := range []string{e.Stable + e.Specific, loaded, l.Outline(budget)} {
			if Tokens(text) > max(budget, 0) {
				t.Errorf("%d tokens in a budget of %d:\n%s", Tokens(text), budget, text)
			}
		}
	})
}

func TestPeopleAreNamedOnlyToAQuestionThatSaysThem(t *testing.T) {
	for name, shown := range map[string]bool{
		"customers.name": false, "t_patient_info.Name": false, "员工表.名字": false, "loans.student_name": false,
		"客户.名称": true, "customer_types.name": true, "products.name": true,
	} {
		of, column, _ := strings.Cut(name, ".")
		l := New(&skill.Model{}, []Source{{Name: "db", Catalog: catalog.New([]*catalog.Table{keyed(of, column)}), Samples: Samples{
			of: {column: {Values: []string{"Quill"}, Complete: true}},
		}}}, nil)
		if e := l.Select(Need{Text: "How many?"}, 500); strings.Contains(e.Stable+e.Specific, "Quill") != shown {
			t.Errorf("%s: %+v", name, e)
		}
		if e := l.Select(Need{Text: "Where is Quill?"}, 500); len(e.Values) != 1 {
			t.Errorf("%s: %+v", name, e)
		}
	}
}
