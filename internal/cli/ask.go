package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"wenshu/internal/app"
	"wenshu/internal/demo"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/sql/policy"
)

// asker asks the questions of one command.
type asker struct {
	*cli
	json, sql    bool
	now          time.Time
	conversation string
}

// command returns a command that asks questions of the project that open gives.
func (a *asker) command(use, short string, open func(context.Context) (*app.App, error)) *cobra.Command {
	command := &cobra.Command{
		Use:   use + " [QUESTION]",
		Short: short,
		Long:  short + ".\n\nWith no question, hold a conversation, one question a line. With -, read the question from stdin.",
		RunE:  func(command *cobra.Command, args []string) error { return a.run(command.Context(), args, open) },
	}
	flags := command.Flags()
	flags.BoolVar(&a.json, "json", false, "print the answer as JSON, whatever its status")
	flags.BoolVar(&a.sql, "sql", false, "also print the query")
	flags.TimeVar(&a.now, "now", time.Time{}, []string{time.RFC3339}, "answer as of this `TIME`, such as 2026-03-18T10:00:00+08:00")
	flags.StringVar(&a.conversation, "conversation", "", "continue the conversation `ID`, or start it")
	return command
}

func (c *cli) askCommand() *cobra.Command {
	return (&asker{cli: c}).command("ask", "Answer a question", func(ctx context.Context) (*app.App, error) { return c.open(ctx, false) })
}

func (c *cli) demoCommand() *cobra.Command {
	a := &asker{cli: c}
	return a.command("demo", "Answer a question about a made-up retailer, with no set-up", a.openDemo)
}

// openDemo opens the retail example, on data up to the day before the question.
func (a *asker) openDemo(ctx context.Context) (*app.App, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = filepath.Join(os.TempDir(), fmt.Sprint("cache-", os.Getuid()))
	}
	now := a.now
	if now.IsZero() {
		now = time.Now()
	}
	a.status(a.lang.Pick("Preparing the demo's data…", "正在准备演示数据…"))
	dir, url, err := demo.Project(ctx, filepath.Join(cache, "wenshu"), demo.Yesterday(now))
	if a.status(""); err != nil {
		return nil, err
	}
	env := a.Env
	a.dir, a.Env = dir, func(name string) (string, bool) {
		if name == "RETAIL_URL" {
			return url, true
		}
		return env(name)
	}
	return a.open(ctx, false)
}

// maxRead is how much of a question is read: enough to tell that it is too long.
const maxRead = utf8.UTFMax*app.MaxQuestion + 1

func (a *asker) run(ctx context.Context, args []string, open func(context.Context) (*app.App, error)) error {
	question := strings.Join(args, " ")
	if question == "-" {
		text, err := io.ReadAll(io.LimitReader(a.In, maxRead))
		if err != nil {
			return fault.From(err)
		}
		question = string(text)
	}
	project, err := open(ctx)
	if err != nil {
		a.logger().Error("cannot open the project", "cause", fault.From(err).Cause)
		return a.print(app.Failure(question, err))
	}
	defer project.Close()
	if len(args) == 0 {
		return a.converse(ctx, project)
	}
	return a.ask(ctx, project, question)
}

var stages = map[app.Stage]lang.Text{
	app.Indexing: {En: "Reading the data's values…", Zh: "正在读取维度取值…"},
	app.Thinking: {En: "Asking the model…", Zh: "正在询问模型…"},
	app.Querying: {En: "Running the query…", Zh: "正在查询…"},
}

func (a *asker) ask(ctx context.Context, project *app.App, question string) error {
	answer := project.Ask(ctx, app.Request{
		User: policy.Operator, Question: question, Conversation: a.conversation, Now: a.now,
		Progress: func(stage app.Stage) { a.status(stages[stage].In(lang.Of(question))) },
	})
	a.status("")
	if answer.Conversation != "" {
		a.conversation = answer.Conversation
	}
	return a.print(answer)
}

func (a *asker) print(answer *app.Answer) error {
	switch {
	case a.json:
		if err := a.printJSON(answer); err != nil {
			return err
		}
	case answer.Status == app.Failed || answer.Status == app.Denied:
		printLines(a.Err, "wenshu: "+answer.Text)
	default:
		render(a.Out, answer, a.sql)
	}
	if !answer.Status.Succeeded() {
		return errReported
	}
	return nil
}

// converse answers each line of stdin. For a script, it fails if any question did.
func (a *asker) converse(ctx context.Context, project *app.App) (failure error) {
	interactive := columns(a.In) > 0
	if interactive {
		fmt.Fprintln(a.Err, a.lang.Pick("Ask a question in English or Chinese, then follow up on it. Ctrl-D ends. For example:", "请用中文或英文提问，可以接着追问。Ctrl-D 退出。例如："))
		printLines(a.Err, "  "+strings.Join(project.Samples(), "\n  "))
	}
	lines := readLines(a.In)
	for asked := false; ; {
		if interactive {
			fmt.Fprint(a.Err, "\n> ")
		}
		var line string
		var more bool
		select {
		case line, more = <-lines:
		case <-ctx.Done():
		}
		switch line = strings.TrimSpace(line); {
		case interactive && (!more || slices.Contains([]string{"exit", "quit", "退出"}, line)):
			fmt.Fprintln(a.Err)
			return nil
		case !more && !asked:
			return a.ask(ctx, project, "")
		case !more && ctx.Err() != nil:
			return errReported
		case !more:
			return failure
		case line == "":
			continue
		case asked && !interactive && !a.json:
			fmt.Fprintln(a.Out)
		}
		failure, asked = errors.Join(failure, a.ask(ctx, project, line)), true
	}
}

// readLines sends each line of r, cut to maxRead bytes. It reads in the
// background, so that waiting for a line can be interrupted.
func readLines(r io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		reader := bufio.NewReaderSize(r, maxRead)
		for {
			line, cut, err := reader.ReadLine()
			if err != nil {
				return
			}
			lines <- string(line)
			for cut {
				_, cut, _ = reader.ReadLine()
			}
		}
	}()
	return lines
}
