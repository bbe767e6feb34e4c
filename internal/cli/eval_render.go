package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"wenshu/internal/app"
	"wenshu/internal/eval"
	"wenshu/internal/terminal"
)

func (c *cli) renderScore(w io.Writer, r *eval.Report) {
	for _, verdict := range []eval.Verdict{eval.Unanswered, eval.Wrong} {
		for _, o := range r.Failures {
			if o.Verdict == verdict {
				renderFailure(w, o)
			}
		}
	}
	if r.Coverage != nil {
		c.renderCoverage(w, r.Coverage)
	}
	c.renderTallies(w, c.lang.Pick("kind", "类型"), r.Kinds...)
	c.renderTallies(w, c.lang.Pick("route", "路径"), append(r.Routes, r.Total)...)
	t := r.Total
	fmt.Fprintf(w, c.lang.Pick("\n%d of %d right (%.1f%%), %d wrong, %d unanswered\n", "\n%d/%d 正确（%.1f%%），%d 个错误，%d 个未答\n"),
		t.Right, t.Cases, 100*float64(t.Right)/float64(t.Cases), t.Wrong, t.Unanswered)
}

func renderFailure(w io.Writer, o eval.Outcome) {
	a := o.Answer
	line := func(name, text string) {
		if text != "" {
			fmt.Fprintf(w, "    %-9s %s\n", terminal.Clean(name)+":", terminal.Clean(strings.Join(strings.Fields(text), " ")))
		}
	}
	fmt.Fprintln(w, terminal.Clean(fmt.Sprintf("%s %s [%s] %s", o.Verdict, o.ID, o.Kind, strings.Join(append(slices.Clone(o.History), o.Question), " → "))))
	if a.Unknown != nil {
		line(string(a.Status), strings.Join(a.Unknown, ", "))
	} else {
		line(string(a.Status), a.Text)
	}
	if o.Verdict != eval.Wrong {
		return
	}
	if a.Route == app.SQL {
		line("sql", a.SQL)
		line("gold", o.SQL)
	} else {
		line("query", compact(a.Query))
	}
	line("notes", strings.Join(a.Notes, " "))
	line("got", firstRows(a.Rows))
	line("expected", o.Expect+" "+firstRows(o.Expected))
}

func (c *cli) renderCoverage(w io.Writer, coverage *eval.Coverage) {
	some := func(items []string) string {
		const shown = 15
		if len(items) > shown {
			items = append(items[:shown:shown], "…")
		}
		return terminal.Clean(strings.Join(items, ", "))
	}
	fmt.Fprintln(w)
	kinds := strings.Fields(c.lang.Pick("metrics dimensions terms", "指标 维度 术语"))
	for i, use := range []eval.Use{coverage.Metrics, coverage.Dimensions, coverage.Terms} {
		fmt.Fprintf(w, c.lang.Pick("%s: %d of %d used", "%s：用到 %d/%d"), kinds[i], len(use.Used), len(use.Used)+len(use.Unused))
		if len(use.Unused) > 0 {
			fmt.Fprint(w, c.lang.Pick("; never ", "；未用到 "), some(use.Unused))
		}
		fmt.Fprintln(w)
	}
	var words []string
	for _, word := range coverage.Unknown {
		words = append(words, fmt.Sprintf("%s (%d)", word.Name, word.Cases))
	}
	if words != nil {
		fmt.Fprintln(w, c.lang.Pick("unknown words: ", "不认识的词：")+some(words))
	}
}

func (c *cli) renderComparison(w io.Writer, r *eval.Comparison) {
	names := strings.Fields(c.lang.Pick("gained lost changed", "变好 变差 变化"))
	for i, changes := range [][]eval.Change{r.Gained, r.Lost, r.Changed} {
		for _, change := range changes {
			fmt.Fprintln(w, terminal.Clean(fmt.Sprintf("%s %s (%s → %s) %s", names[i], change.ID, change.Before, change.After, change.Question)))
		}
	}
	c.renderTallies(w, c.lang.Pick("run", "评测"), r.Before, r.After)
	fmt.Fprintf(w, c.lang.Pick("\n%d gained, %d lost, of %d cases in both runs; %d in only one\n", "\n%d 个变好，%d 个变差；共同的用例 %d 个，另有 %d 个只在一次评测中\n"),
		len(r.Gained), len(r.Lost), r.After.Cases, r.Unshared)
}

func (c *cli) renderTallies(w io.Writer, title string, tallies ...eval.Tally) {
	titles := strings.Split(title+c.lang.Pick(",cases,right,wrong,unanswered,calls,tokens,median ms,p95 ms", ",用例,正确,错误,未答,调用,tokens,中位 ms,p95 ms"), ",")
	var cells [][]string
	for _, t := range tallies {
		row := []string{t.Name}
		for _, n := range []int{t.Cases, t.Right, t.Wrong, t.Unanswered, t.Calls, t.Tokens} {
			row = append(row, strconv.Itoa(n))
		}
		cells = append(cells, append(row, fmt.Sprintf("%.1f", t.MedianMS), fmt.Sprintf("%.1f", t.P95MS)))
	}
	fmt.Fprintln(w)
	terminal.Table(w, titles, cells, append([]bool{false}, slices.Repeat([]bool{true}, len(titles)-1)...), c.width())
}

func compact(v any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // all of it came from JSON or goes into an answer's
	return strings.TrimSpace(text.String())
}

func firstRows(rows [][]any) string {
	const shown = 3
	if len(rows) <= shown {
		return compact(rows)
	}
	return fmt.Sprintf("%s … (%d)", compact(rows[:shown]), len(rows))
}
