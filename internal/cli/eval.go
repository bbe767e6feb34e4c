package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"wenshu/internal/eval"
	"wenshu/internal/fault"
	"wenshu/internal/project"
)

// evaluator is one run of `wenshu eval`.
type evaluator struct {
	*cli
	runner                eval.Runner
	selection             eval.Selection
	except                []string
	out                   string
	json, resume, compare bool
	minRight              float64
	maxWrong              int
}

func (c *cli) evalCommand() *cobra.Command {
	e := &evaluator{cli: c}
	command := &cobra.Command{
		Use:   "eval CASES.jsonl ...",
		Short: "Score sets of questions with known answers, or compare two runs",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			switch fraction := 0 <= e.minRight && e.minRight <= 1; {
			case !fraction || e.maxWrong < 0 || e.selection.Sample < 0:
				return errors.New("--min-right is a fraction from 0 to 1, such as 0.75, and --max-wrong and --sample are counts")
			case e.resume && e.out == "":
				return errors.New("--resume needs --out")
			case e.compare && len(args) != 2:
				return errors.New("--compare takes two files that --out wrote")
			case e.compare:
				return e.compareRuns(args[0], args[1])
			}
			return e.score(command.Context(), args)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&e.json, "json", false, "print the report as JSON")
	flags.Float64Var(&e.minRight, "min-right", 0, "fail if less than this `FRACTION` of the cases is right")
	flags.IntVar(&e.maxWrong, "max-wrong", 0, "fail if more than `N` answers are wrong")
	flags.StringSliceVar(&e.selection.IDs, "id", nil, "ask only the cases with these `IDS`")
	flags.StringSliceVar(&e.selection.Kinds, "kind", nil, "ask only the cases of these `KINDS`")
	flags.StringArrayVar(&e.except, "except", nil, "leave out the cases in this `FILE` of results; may be repeated")
	flags.IntVar(&e.selection.Sample, "sample", 0, "ask `N` cases of each file, picked at random")
	flags.Uint64Var(&e.selection.Seed, "seed", 1, "the `NUMBER` that decides the sample")
	flags.StringVar(&e.out, "out", "", "write each result and its trace to `FILE` as it finishes")
	flags.BoolVar(&e.resume, "resume", false, "keep the results that the --out file has, and ask the rest")
	flags.StringVar(&e.runner.Tape.Record, "record", "", "save the model's replies in `DIR`")
	flags.StringVar(&e.runner.Tape.Replay, "replay", "", "take the model's replies from `DIR`")
	flags.StringVar(&e.runner.Postgres, "postgres", "", "load the sets' dumps into scratch databases on the server at `URL`")
	flags.BoolVar(&e.runner.AskHistory, "ask-history", false, "ask earlier turns even if the case gives their SQL")
	flags.BoolVar(&e.compare, "compare", false, "compare two files of results")
	return command
}

func (e *evaluator) score(ctx context.Context, files []string) error {
	cases, err := e.cases(files)
	if err != nil {
		return err
	}
	if project.Exists(e.dir) || e.dir != "." || slices.ContainsFunc(cases, func(c eval.Case) bool { return c.DB == "" }) {
		var problems fault.Problems
		if e.runner.Project, problems = project.Load(e.dir, e.Env); problems != nil {
			return problems.Err()
		}
	}
	outcomes, err := e.ask(ctx, cases)
	if err != nil {
		return err
	}
	report := eval.Score(outcomes)
	if p := e.runner.Project; p != nil {
		report.Coverage = eval.Cover(p.Skills, outcomes)
	}
	if err := e.print(report, func(w io.Writer) { e.renderScore(w, report) }); err != nil {
		return err
	}
	if t := report.Total; t.Wrong > e.maxWrong || float64(t.Right)/float64(t.Cases) < e.minRight {
		return fault.New(fault.BadCases, "below the threshold: %d of %d right (--min-right %v), %d wrong (--max-wrong %d)",
			"未达标：%d/%d 正确（--min-right %v），%d 个错误（--max-wrong %d）", t.Right, t.Cases, e.minRight, t.Wrong, e.maxWrong)
	}
	return nil
}

// cases returns the one or more cases that the flags select.
func (e *evaluator) cases(files []string) ([]eval.Case, error) {
	e.selection.Except = map[string]bool{}
	for _, name := range e.except {
		outcomes, err := eval.ReadResults(name)
		if err != nil {
			return nil, err
		}
		for _, o := range outcomes {
			e.selection.Except[o.ID] = true
		}
	}
	return eval.Load(files, e.selection)
}

// ask returns the outcome of each case: from the file that is resumed, or else by asking it.
func (e *evaluator) ask(ctx context.Context, cases []eval.Case) (outcomes []eval.Outcome, err error) {
	total, save := len(cases), func(eval.Outcome) error { return nil }
	if e.out != "" {
		results, earlier, err := eval.OpenResults(e.out, e.resume)
		if err != nil {
			return nil, err
		}
		defer results.Close()
		save = results.Add
		for _, o := range earlier {
			if i := slices.IndexFunc(cases, func(c eval.Case) bool { return c.ID == o.ID && c.Question == o.Question }); i >= 0 && o.Settled() {
				outcomes, cases = append(outcomes, o), slices.Delete(cases, i, i+1)
			}
		}
	}
	progress := func() { e.status(fmt.Sprintf("%d/%d", len(outcomes), total)) }
	e.runner.Env, e.runner.Log = e.Env, e.logger()
	e.runner.Done = func(o eval.Outcome) error {
		err := save(o)
		o.Trace = nil
		outcomes = append(outcomes, o)
		progress()
		return err
	}
	ctx, stop := until(ctx, stopSignals...)
	defer stop()
	progress()
	defer e.status("")
	err = e.runner.Run(ctx, cases)
	return outcomes, err
}

func (e *evaluator) compareRuns(first, second string) error {
	before, err := eval.ReadResults(first)
	if err != nil {
		return err
	}
	after, err := eval.ReadResults(second)
	if err != nil {
		return err
	}
	comparison, err := eval.Compare(before, after)
	if err != nil {
		return err
	}
	return e.print(comparison, func(w io.Writer) { e.renderComparison(w, comparison) })
}

func (e *evaluator) print(value any, render func(io.Writer)) error {
	if e.json {
		return e.printJSON(value)
	}
	return e.write(render)
}
