package cli

import (
	"github.com/spf13/cobra"

	"wenshu/internal/app"
	"wenshu/internal/lang"
	"wenshu/internal/project"
)

func (c *cli) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Validate the configuration, skills, connections, keys and model",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			p, problems := project.Load(c.dir, c.Env)
			if problems != nil {
				return c.printReport(app.Report{Problems: problems})
			}
			opened, err := app.Open(command.Context(), p, app.Options{Log: c.logger()})
			if err != nil {
				return err
			}
			defer opened.Close()
			c.status(c.lang.Pick("Checking…", "正在检查…"))
			report := opened.Check(command.Context())
			c.status("")
			return c.printReport(report)
		},
	}
}

func (c *cli) printReport(r app.Report) error {
	for _, passed := range r.Passed {
		printLines(c.Out, "ok  "+passed.In(c.lang))
	}
	if r.Warnings != nil {
		printLines(c.Out, "\n"+c.lang.Pick("Warnings:", "警告：")+"\n"+r.Warnings.In(c.lang))
	}
	if r.Problems == nil {
		return nil
	}
	if r.Passed != nil || r.Warnings != nil {
		printLines(c.Out, "")
	}
	printLines(c.Out, lang.Textf("Problems:\n%s", "问题：\n%s", r.Problems.In(c.lang)).In(c.lang))
	return errReported
}
