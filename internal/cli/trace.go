package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wenshu/internal/app"
	"wenshu/internal/eval"
)

func (c *cli) traceCommand() *cobra.Command {
	var asJSON bool
	var results string
	command := &cobra.Command{
		Use:   "trace ID",
		Short: "Show every prompt, reply, query, check and timing of a run",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			t, err := c.findTrace(command.Context(), results, args[0])
			switch {
			case err != nil:
				return err
			case asJSON:
				return c.printJSON(t)
			}
			return c.write(func(w io.Writer) { c.renderTrace(w, t) })
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the trace as JSON")
	command.Flags().StringVar(&results, "from", "", "look in this `FILE` of results from eval, where a case's ID will do")
	return command
}

func (c *cli) findTrace(ctx context.Context, results, id string) (*app.Trace, error) {
	if results == "" {
		return app.StoredTrace(ctx, c.dir, id)
	}
	outcomes, err := eval.ReadResults(results)
	if err != nil {
		return nil, err
	}
	for _, o := range outcomes {
		if t := o.Trace; t != nil && (t.ID == id || o.ID == id) {
			t.Answer = []byte(compact(o.Answer))
			return t, nil
		}
	}
	return nil, app.NoTrace(id)
}

func (c *cli) renderTrace(w io.Writer, t *app.Trace) {
	printLines(w, fmt.Sprintf("%s  %s  %s", t.ID, t.AskedAt.Format(time.RFC3339), t.Status))
	printField(w, "  ", c.lang.Pick("question", "问题"), t.Question)
	for _, step := range t.Steps {
		took := c.lang.Pick("not finished", "未结束")
		if step.Ended {
			took = fmt.Sprintf("%.1f ms", step.Took)
		}
		printLines(w, fmt.Sprintf("\n+%.1f ms  %s  (%s)", step.Start, step.Name, took))
		printDetail(w, step.Detail)
		if step.Cut > 0 {
			fmt.Fprintf(w, c.lang.Pick("  … %d more bytes were not kept\n", "  … 另有 %d 字节未保留\n"), step.Cut)
		}
	}
	switch {
	case t.Dropped > 0:
		fmt.Fprintf(w, c.lang.Pick("\n%d more steps were not kept.\n", "\n另有 %d 个步骤未保留。\n"), t.Dropped)
	case t.Expired:
		fmt.Fprintln(w, c.lang.Pick("\nThe steps of this run are no longer kept.", "\n这次运行的步骤已不再保留。"))
	case t.Status == app.Interrupted:
		fmt.Fprintln(w, c.lang.Pick("\nThe process ended before this run did. Ask again.", "\n进程在这次运行结束前退出了，请重新提问。"))
	}
	// The parts of an answer that say how it came about. One that a newer release wrote may lack some.
	var answer struct {
		Route  string          `json:"route"`
		Error  string          `json:"error"`
		Text   string          `json:"text"`
		Query  json.RawMessage `json:"query"`
		Notes  []string        `json:"notes"`
		Usage  json.RawMessage `json:"usage"`
		Timing json.RawMessage `json:"timing"`
	}
	if json.Unmarshal(t.Answer, &answer) == nil {
		printLines(w, "\n"+string(t.Status))
		printDetail(w, []byte(compact(answer)))
	}
}

// printDetail writes JSON as an outline, in which a prompt has its own lines. It leaves out what is empty.
func printDetail(w io.Writer, detail []byte) {
	decoder := json.NewDecoder(bytes.NewReader(detail))
	decoder.UseNumber()
	printValue(w, decoder, "", "")
}

func printValue(w io.Writer, d *json.Decoder, indent, name string) {
	token, _ := d.Token() // nil at the end
	open, nested := token.(json.Delim)
	if !nested {
		if token != nil && token != "" {
			printField(w, "  "+indent[min(2, len(indent)):], name, fmt.Sprint(token))
		}
		return
	}
	if d.More() && name != "" {
		printLines(w, indent+name+":")
	}
	for n := 1; d.More(); n++ {
		var key json.Token = n
		if open == '{' {
			key, _ = d.Token()
		}
		printValue(w, d, indent+"  ", strings.ReplaceAll(fmt.Sprint(key), "\n", " "))
	}
	_, _ = d.Token() // the closing bracket
}

// printField marks each line of a long text, so that none can pass for a step.
func printField(w io.Writer, indent, name, text string) {
	if strings.Contains(text, "\n") {
		text = strings.ReplaceAll("\n"+text, "\n", "\n"+indent+"  | ")
	} else if name != "" {
		text = " " + text
	}
	if name != "" {
		name += ":"
	}
	printLines(w, indent+name+text)
}
