package period

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

type publicCase struct{ ID, Text, Now, Start, End, Kind string }

// conventions are the ways in which a source's habits differ from wenshu's. A
// case is set aside by its source and wording, whatever it resolves to.
var conventions = []struct {
	name, source string
	wording      *regexp.Regexp
}{
	{"week 1 starts on the first Monday", "jionlp", regexp.MustCompile(`第.+(周|礼拜)`)},
	{"the last N days are N+1 days", "jionlp", regexp.MustCompile(`最后.+天`)},
	{"N months or years ago is one day", "recognizers", regexp.MustCompile(`(month|year).* ago`)},
	{"an order for 1/2/2020 and 3-7-07", "recognizers", regexp.MustCompile(`^((0?\d|1[0-2])[-/.]){2}\d{4}$|^(\d\d?[-/.]){2}\d\d$`)},
}

// TestPublicPhrases scores the calendar and range phrases of Recognizers-Text and
// JioNLP. Both give all of a running period, so Whole is what is compared.
func TestPublicPhrases(t *testing.T) {
	dir := os.Getenv("WENSHU_TEST_DATASETS")
	if dir == "" {
		t.Skip("WENSHU_TEST_DATASETS is not set")
	}
	c := calendar(t, "default")
	var all, allRight, scored, right int
	for _, file := range []string{"jionlp", "recognizers_zh", "recognizers_en"} {
		data, err := os.ReadFile(filepath.Join(dir, "public", "time", file+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var pc publicCase
			if err := json.Unmarshal(line, &pc); err != nil {
				t.Fatal(err)
			}
			if pc.Kind == "rolling" {
				continue
			}
			p, err := c.Resolve(pc.Text, day(pc.Now))
			agrees := err == nil && p.Whole == Range{day(pc.Start), day(pc.End)}
			if all++; agrees {
				allRight++
			}
			if convention := setAside(pc); convention != "" {
				t.Logf("set aside (%s; agrees: %t): %s", convention, agrees, pc.Text)
				continue
			}
			switch scored++; {
			case agrees:
				right++
			case err != nil:
				t.Logf("refused: %v", err)
			default:
				t.Errorf("%s: %q is %s, published as %s to %s exclusive", pc.ID, pc.Text, show(p.Whole), pc.Start, pc.End)
			}
		}
	}
	t.Logf("%d of %d as published, with %d set aside; %d of all %d", right, scored, all-scored, allRight, all)
	if scored == 0 || 10*right < 9*scored {
		t.Error("fewer than 90% resolve as published")
	}
}

func setAside(pc publicCase) string {
	for _, c := range conventions {
		if strings.HasPrefix(pc.ID, c.source) && c.wording.MatchString(pc.Text) {
			return c.name
		}
	}
	return ""
}
