package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"wenshu/internal/eval"
	"wenshu/internal/fault"
	"wenshu/internal/terminal"
)

func (c *cli) evalCommand() *cobra.Command {
	var asJSON bool
	var minRight float64
	var maxWrong int
	command := &cobra.Command{
		Use:   "eval CASES.jsonl",
		Short: "Score a set of questions with known answers",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if fraction := 0 <= minRight && minRight <= 1; !fraction || maxWrong < 0 {
				return errors.New("--min-right is a fraction from 0 to 1, such as 0.75, and --max-wrong a count")
			}
			report, err := c.evaluate(command.Context(), args[0])
			if err != nil {
				return err
			}
			if asJSON {
				err = c.printJSON(report)
			} else {
				err = c.write(func(w io.Writer) { c.renderScore(w, report) })
			}
			if err != nil {
				return err
			}
			if t := report.Total; t.Wrong > maxWrong || float64(t.Right)/float64(t.Cases) < minRight {
				return fault.New(fault.BadCases, "below the threshold: %d of %d right (--min-right %v), %d wrong (--max-wrong %d)",
					"未达标：%d/%d 正确（--min-right %v），%d 个错误（--max-wrong %d）", t.Right, t.Cases, minRight, t.Wrong, maxWrong)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	command.Flags().Float64Var(&minRight, "min-right", 0, "fail if less than this `FRACTION` of the cases is right")
	command.Flags().IntVar(&maxWrong, "max-wrong", 0, "fail if more than `N` answers are wrong")
	return command
}

func (c *cli) evaluate(ctx context.Context, name string) (*eval.Report, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fault.New(fault.BadCases, "cannot read the cases: %v", "无法读取用例：%v", err)
	}
	defer file.Close()
	cases, err := eval.Read(name, file)
	if err != nil {
		return nil, err
	}
	ctx, stop := until(ctx, stopSignals...)
	defer stop()
	opened, err := c.open(ctx, true)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	defer c.status("")
	return eval.Run(ctx, opened, cases, func(done int) { c.status(fmt.Sprintf("%d/%d", done, len(cases))) })
}

func (c *cli) renderScore(w io.Writer, r *eval.Report) {
	for _, verdict := range []eval.Verdict{eval.Unanswered, eval.Wrong} {
		for _, o := range r.Failures {
			if o.Verdict != verdict {
				continue
			}
			question := strings.Join(append(slices.Clone(o.History), o.Question), " → ")
			lines := []string{fmt.Sprintf("%s %s [%s] %s", o.Verdict, o.ID, o.Kind, question), "    " + string(o.Answer.Status) + ": " + o.Answer.Text}
			if o.Answer.Unknown != nil {
				lines[1] = "    " + string(o.Answer.Status) + ": " + strings.Join(o.Answer.Unknown, ", ")
			}
			if verdict == eval.Wrong {
				lines = append(lines, "    query:    "+compact(o.Answer.Query), "    got:      "+firstRows(o.Answer.Rows), "    expected: "+o.Expect+" "+firstRows(o.Expected))
			}
			for _, line := range lines {
				fmt.Fprintln(w, terminal.Clean(line))
			}
		}
	}
	titles := strings.Split(c.lang.Pick("kind,cases,right,wrong,unanswered,calls,tokens,median ms,p95 ms", "类型,用例,正确,错误,未答,调用,tokens,中位 ms,p95 ms"), ",")
	numeric := append([]bool{false}, slices.Repeat([]bool{true}, len(titles)-1)...)
	for _, tallies := range [][]eval.Tally{r.Kinds, append(r.Routes, r.Total)} {
		var cells [][]string
		for _, t := range tallies {
			row := []string{t.Name}
			for _, n := range []int{t.Cases, t.Right, t.Wrong, t.Unanswered, t.Calls, t.Tokens} {
				row = append(row, strconv.Itoa(n))
			}
			cells = append(cells, append(row, fmt.Sprintf("%.1f", t.MedianMS), fmt.Sprintf("%.1f", t.P95MS)))
		}
		fmt.Fprintln(w)
		terminal.Table(w, titles, cells, numeric, c.width())
		titles[0] = c.lang.Pick("route", "路径")
	}
	t := r.Total
	fmt.Fprintf(w, c.lang.Pick("\n%d of %d right (%.1f%%), %d wrong, %d unanswered\n", "\n%d/%d 正确（%.1f%%），%d 个错误，%d 个未答\n"),
		t.Right, t.Cases, 100*float64(t.Right)/float64(t.Cases), t.Wrong, t.Unanswered)
}

func compact(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func firstRows(rows [][]any) string {
	const shown = 3
	if len(rows) <= shown {
		return compact(rows)
	}
	return fmt.Sprintf("%s … (%d)", compact(rows[:shown]), len(rows))
}
