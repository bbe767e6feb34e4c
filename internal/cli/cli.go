// Package cli is the command line. Data goes to stdout; progress, logs and errors go to stderr.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wenshu/internal/app"
	"wenshu/internal/fault"
	"wenshu/internal/lang"
	"wenshu/internal/project"
	"wenshu/internal/terminal"
)

// Console is what a command may use of its process.
type Console struct {
	In       io.Reader
	Out, Err io.Writer
	Env      project.Env
}

// cli is one run of the program.
type cli struct {
	Console
	dir     string
	verbose bool
	lang    lang.Lang // of messages that answer no question
}

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("reported")

// Run runs a command line and returns its exit status: 1 for a failure, 2 for a mistake in usage.
func Run(ctx context.Context, args []string, console Console) int {
	c := &cli{Console: console, lang: localeLang(console.Env)}
	root := &cobra.Command{
		Use:           "wenshu",
		Short:         "Exact answers to business questions, from your own databases",
		Example:       `  wenshu demo "上个月华东区销售额同比变化怎么样"` + "\n" + `  wenshu -C my-project ask "top 5 stores by revenue last quarter"`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentFlags().StringVarP(&c.dir, "project", "C", ".", "the project's `DIR`")
	root.PersistentFlags().BoolVar(&c.verbose, "verbose", false, "log the causes of failures")
	root.AddCommand(c.askCommand(), c.demoCommand(), c.checkCommand(), c.evalCommand())
	root.SetArgs(args)
	root.SetOut(c.Out)
	root.SetErr(c.Err)

	command, err := root.ExecuteContextC(ctx)
	e, isFault := errors.AsType[*fault.Error](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
	case isFault:
		c.logger().Error(string(e.Code), "cause", e.Cause)
		printLines(c.Err, "wenshu: "+e.In(c.lang))
	default:
		printLines(c.Err, fmt.Sprintf("wenshu: %v\nSee `%s --help`.", err, command.CommandPath()))
		return 2
	}
	return 1
}

func localeLang(env project.Env) lang.Lang {
	for _, name := range []string{"LC_ALL", "LC_MESSAGES", "LANG"} {
		if locale, _ := env(name); strings.HasPrefix(locale, "zh") {
			return lang.Zh
		} else if locale != "" {
			break
		}
	}
	return lang.En
}

func (c *cli) logger() *slog.Logger {
	if !c.verbose {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(c.Err, nil))
}

// open opens the project.
func (c *cli) open(ctx context.Context, ephemeral bool) (*app.App, error) {
	p, problems := project.Load(c.dir, c.Env)
	if problems != nil {
		return nil, problems.Err()
	}
	return app.Open(ctx, p, app.Options{Ephemeral: ephemeral, Log: c.logger()})
}

func (c *cli) printJSON(v any) error {
	encoder := json.NewEncoder(c.Out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return fault.From(err)
	}
	return nil
}

// printLines writes text that may hold anybody's words, as text.
func printLines(w io.Writer, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintln(w, terminal.Clean(line))
	}
}

// columns returns the width of the terminal that a stream is, or 0 if it is none.
func columns(stream any) int {
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		width, _, _ := term.GetSize(int(file.Fd()))
		return max(width, 40)
	}
	return 0
}

// status shows what is being waited for on a terminal's last line; an empty text clears it.
func (c *cli) status(text string) {
	if columns(c.Err) > 0 {
		fmt.Fprint(c.Err, "\r\x1b[K", text)
	}
}
