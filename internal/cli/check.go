package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"wenshu/internal/app"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
)

func (c *cli) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Validate the configuration, skills, connections, keys and model",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			ctx, stop := until(command.Context(), stopSignals...)
			defer stop()
			report, err := c.check(ctx)
			if err != nil {
				return err
			}
			if err := c.write(func(w io.Writer) { renderReport(w, report, c.lang) }); err != nil || report.Problems == nil {
				return err
			}
			c.logCause(report.Problems.Err())
			return errReported
		},
	}
}

func (c *cli) check(ctx context.Context) (app.Report, error) {
	opened, err := c.open(ctx)
	if err != nil {
		if problems := fault.From(err).Problems; problems != nil {
			return app.Report{Problems: problems}, nil
		}
		return app.Report{}, err
	}
	defer opened.Close()
	c.status(c.lang.Pick("Checking…", "正在检查…"))
	defer c.status("")
	return opened.Check(ctx), nil
}

func renderReport(w io.Writer, r app.Report, in lang.Lang) {
	var parts, passed []string
	for _, text := range r.Passed {
		passed = append(passed, "ok  "+text.In(in))
	}
	if passed != nil {
		parts = append(parts, strings.Join(passed, "\n"))
	}
	if r.Warnings != nil {
		parts = append(parts, in.Pick("Warnings:\n", "警告：\n")+r.Warnings.In(in))
	}
	if r.Problems != nil {
		parts = append(parts, in.Pick("Problems:\n", "问题：\n")+r.Problems.In(in))
	}
	printLines(w, strings.Join(parts, "\n\n"))
}
