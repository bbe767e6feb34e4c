package app_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"wenshu/internal/app/apptest"
	"wenshu/internal/catalog"
	"wenshu/internal/disclose"
	"wenshu/internal/lang"
	"wenshu/internal/link"
	"wenshu/internal/skill"
	"wenshu/internal/table"
	"wenshu/internal/testdb"
)

const (
	largeTables = 500
	largeBudget = 1500
)

// large is one source of 500 tables in 40 skills. Each skill is a schema: a public
// database, as the door describes and samples it, filled up with generated tables.
type large struct {
	public  string
	model   *skill.Model
	sources []disclose.Source
	skillOf map[string]string // by database
}

func newLarge(t testing.TB) *large {
	t.Helper()
	if os.Getenv("WENSHU_TEST_DATASETS") == "" {
		t.Skip("WENSHU_TEST_DATASETS does not name the folder of data sets")
	}
	l := &large{public: filepath.Join(os.Getenv("WENSHU_TEST_DATASETS"), "public"), skillOf: map[string]string{}}
	p, config := apptest.At(t, t.TempDir(), "", ""), "sources:\n"
	var skills [][]string
	for line := range strings.Lines(readFile(t, "testdata/large_skills.txt")) {
		s := strings.Split(strings.TrimSpace(line), " | ")
		if len(s) < 3 {
			continue
		}
		if skills = append(skills, s); s[1] == "-" {
			continue
		}
		path := filepath.Join(l.public, s[1])
		url := "sqlite:" + path + ".sqlite"
		if strings.HasPrefix(s[1], "defog") {
			url = testdb.Postgres(t)
			testdb.Exec(t, url, readFile(t, path+".sql"))
		}
		p.Vars[s[0]], l.skillOf[filepath.Base(path)] = url, s[0]
		config += fmt.Sprintf("  %s: {url: '${%[1]s}'}\n", s[0])
	}
	p.Write("wenshu.yaml", config)
	sources, err := p.Open().Disclosed(t.Context())
	if err != nil || len(sources) != len(l.skillOf) {
		t.Fatalf("%d sources: %v", len(sources), err)
	}

	tables, samples, count := map[string][]*catalog.Table{}, disclose.Samples{}, 0
	for _, s := range sources {
		for _, own := range s.Catalog.Tables {
			values := s.Samples[own.String()]
			own.Schema, own.Path = s.Name, []string{s.Name, own.Name}
			for i := range own.ForeignKeys {
				own.ForeignKeys[i].Schema = s.Name
			}
			tables[s.Name], samples[own.String()], count = append(tables[s.Name], own), values, count+1
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for count < largeTables {
		name := slices.MinFunc(skills, func(a, b []string) int { return len(tables[a[0]]) - len(tables[b[0]]) })[0]
		if made, values := generateTable(random, name, tables[name]); made != nil {
			tables[name], samples[made.String()], count = append(tables[name], made), values, count+1
		}
	}
	var all []*catalog.Table
	for _, s := range skills {
		lines := []string{"tables:"}
		for _, own := range tables[s[0]] {
			lines = append(lines, fmt.Sprintf("  t%d: {table: %q}", len(all), own.String()))
			all = append(all, own)
		}
		p.Write("skills/"+s[0]+"/SKILL.md", fmt.Sprintf("---\nname: %s\ndescription: %q\n---\n", s[0], s[2]))
		p.Write("skills/"+s[0]+"/model.yaml", strings.Join(lines, "\n"))
	}
	model, problems := skill.Load(p.Dir, []string{"all"})
	if problems != nil {
		t.Fatal(problems.Err())
	}
	l.model, l.sources = model, []disclose.Source{{Name: "all", Catalog: catalog.New(all), Samples: samples}}
	return l
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// generateTable makes a table of everyday business words, in the language of its neighbours. It is nil if its name is taken.
func generateTable(random *rand.Rand, schema string, neighbours []*catalog.Table) (*catalog.Table, map[string]link.Column) {
	const (
		subjects = `contract/合同 budget/预算 approval/审批 asset/资产 campaign/活动 ticket/工单 device/设备 shift/排班 vendor/供应商 expense/费用
			project/项目 customer/客户 order/订单 product/产品 employee/员工 payment/付款 account/账户 warehouse/仓库 survey/问卷 partner/合作方`
		kinds   = `log/日志 plan/计划 detail/明细 history/历史 daily/日报 archive/归档 summary/汇总 request/申请`
		numbers = `amount/金额 quantity/数量 price/价格 cost/成本 score/得分 rating/评分 age/年龄 year/年份 duration/时长 weight/重量 total/合计 rank/排名`
		texts   = `name/名称:Alpha,Delta,Orion,Summit title/标题:Review,Renewal,Launch status/状态:open,closed,pending,active type/类型:standard,premium,trial
			city/城市:London,Paris,Chicago,上海,北京 country/国家:France,Japan,Brazil,中国 category/类别:hardware,software,services
			department/部门:Finance,Sales,Legal channel/渠道:web,store,partner code/编码:A1,B2,C3`
	)
	chinese := len(neighbours) > 0 && lang.Of(neighbours[0].Name) == lang.Zh
	pick := func(words string, n int) []string {
		list := strings.Fields(words)
		random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		return list[:n]
	}
	named := func(word string) (name, comment string) {
		en, zh, _ := strings.Cut(word, "/")
		if chinese {
			return zh, ""
		}
		return en, zh
	}
	subject, about := named(pick(subjects, 1)[0])
	kind, aboutKind := named(pick(kinds, 1)[0])
	t := &catalog.Table{Schema: schema, Name: subject + "_" + kind, Comment: about + aboutKind, PrimaryKey: []string{"id"}}
	if slices.ContainsFunc(neighbours, func(other *catalog.Table) bool { return other.Name == t.Name }) {
		return nil, nil
	}
	t.Path, t.Columns = []string{schema, t.Name}, []catalog.Column{{Name: "id", Type: table.Int}, {Name: "created_at", Type: table.Timestamp}}
	if len(neighbours) > 0 {
		if to := neighbours[random.IntN(len(neighbours))]; len(to.PrimaryKey) == 1 {
			t.Columns = append(t.Columns, catalog.Column{Name: "parent_id", Type: table.Int})
			t.ForeignKeys = []catalog.ForeignKey{{Columns: []string{"parent_id"}, Schema: schema, Name: to.Name, Keys: to.PrimaryKey}}
		}
	}
	values := map[string]link.Column{}
	for _, word := range slices.Concat(pick(texts, 2+random.IntN(4)), pick(numbers, 2+random.IntN(4))) {
		word, list, isText := strings.Cut(word, ":")
		c := catalog.Column{Type: table.Decimal}
		if c.Name, c.Comment = named(word); isText {
			c.Type, values[c.Name] = table.Text, link.Column{Values: strings.Split(list, ","), Complete: true}
		}
		t.Columns = append(t.Columns, c)
	}
	return t, values
}

// largeCase is a public question, with the tables that its gold SQL reads.
type largeCase struct {
	disclose.Need
	skill   string
	tables  []string
	heldOut bool
}

var fromClause = regexp.MustCompile(`(?i)\b(?:from|join)\s+((?:[\pL\w.]+(?:\s+as)?(?:\s+\w+)?\s*,\s*)*[\pL\w.]+)`)

func (l *large) cases(t testing.TB, set string) (cases []largeCase) {
	t.Helper()
	for line := range bytes.Lines([]byte(readFile(t, filepath.Join(l.public, set, "cases.jsonl")))) {
		var gold struct {
			DB, Question, SQL string
			History           []struct{ Question, SQL string }
		}
		if err := json.Unmarshal(line, &gold); err != nil {
			t.Fatal(err)
		}
		c := largeCase{Need: disclose.Need{Text: gold.Question}, skill: l.skillOf[gold.DB]}
		// Paraphrases, translations and the turns of one dialogue fall in the same half.
		first := gold.SQL
		for _, turn := range gold.History {
			c.Earlier, first = append(c.Earlier, turn.Question, turn.SQL), gold.History[0].SQL
		}
		c.heldOut = crc32.ChecksumIEEE([]byte(first))%2 == 1
		query, _, _ := strings.Cut(gold.SQL, ";")
		for _, from := range fromClause.FindAllStringSubmatch(strings.NewReplacer("`", "", `"`, "").Replace(query), -1) {
			for item := range strings.SplitSeq(from[1], ",") {
				name := strings.Fields(item)[0]
				if found, err := l.sources[0].Catalog.Table(c.skill, name[strings.LastIndex(name, ".")+1:]); err == nil {
					c.tables = append(c.tables, found.String())
				}
			}
		}
		if c.tables == nil {
			t.Fatalf("no table is found in %s", gold.SQL)
		}
		cases = append(cases, c)
	}
	return cases
}

// TestLargeSchema prints the figures of docs/disclosure.md.
func TestLargeSchema(t *testing.T) {
	l := newLarge(t)
	described := disclose.New(l.model, l.sources, nil)
	bare := disclose.New(&skill.Model{}, l.sources, nil)
	whole := disclose.Tokens(described.Select(disclose.Need{}, 1<<30).Stable)
	t.Logf("the whole schema is %d tokens, and the outline %d", whole, disclose.Tokens(described.Outline(1<<30)))

	type tally struct{ asked, reached, detailed, loaded, bare, tokens int }
	one := map[bool]int{true: 1}
	for _, set := range []struct {
		name  string
		floor float64 // a little below what is measured
	}{{"spider", 97}, {"defog", 95}, {"chase", 98}, {"falcon", 80}, {"cspider", 92}} {
		halves := map[bool]*tally{false: {}, true: {}}
		for _, c := range l.cases(t, set.name) {
			all := func(has func(table string) bool) bool {
				return !slices.ContainsFunc(c.tables, func(name string) bool { return !has(name) })
			}
			reaches := func(e disclose.Excerpt) bool {
				return all(func(name string) bool { return slices.Contains(e.Tables, name) })
			}
			e, sum := described.Select(c.Need, largeBudget), halves[c.heldOut]
			loaded, err := described.Load(c.skill, largeBudget)
			tokens := disclose.Tokens(e.Stable + e.Specific)
			if err != nil || tokens > largeBudget || tokens > whole/10 {
				t.Fatalf("%s: %d tokens, %v", c.Text, tokens, err)
			}
			sum.asked, sum.tokens = sum.asked+1, sum.tokens+tokens
			sum.reached += one[reaches(e)]
			sum.detailed += one[all(func(name string) bool {
				return strings.Contains(e.Specific, "TABLE "+name+" -- ") || strings.Contains(e.Specific, "TABLE "+name+"\n")
			})]
			sum.loaded += one[reaches(e) || all(func(name string) bool { return regexp.MustCompile(`TABLE ` + name + `[ (\n]`).MatchString(loaded) })]
			sum.bare += one[reaches(bare.Select(c.Need, largeBudget))]
		}
		for _, heldOut := range []bool{false, true} {
			sum := halves[heldOut]
			percent := func(n int) float64 { return 100 * float64(n) / float64(sum.asked) }
			t.Logf("%-7s held out %-5v %3d questions: reached %5.1f%%, in full %5.1f%%, after loading the skill %5.1f%%, with no skills %5.1f%%; %d tokens",
				set.name, heldOut, sum.asked, percent(sum.reached), percent(sum.detailed), percent(sum.loaded), percent(sum.bare), sum.tokens/sum.asked)
			if percent(sum.reached) < set.floor {
				t.Errorf("%s: the needed tables reach fewer than %v%% of excerpts", set.name, set.floor)
			}
		}
	}
}

func BenchmarkLargeSchema(b *testing.B) {
	l := newLarge(b)
	library, cases := disclose.New(l.model, l.sources, nil), slices.Concat(l.cases(b, "defog"), l.cases(b, "falcon"))
	b.Run("New", func(b *testing.B) {
		for b.Loop() {
			disclose.New(l.model, l.sources, nil)
		}
	})
	b.Run("Select", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			library.Select(cases[i*37%len(cases)].Need, largeBudget)
		}
	})
}
