package cli

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"wenshu/internal/app"
	"wenshu/internal/demo"
	"wenshu/internal/fault"
)

// demoAsker asks about the retail example.
type demoAsker struct {
	asker
	scratch string // holds the demo for this run only, if there is no cache folder
}

func (c *cli) demoCommand() *cobra.Command {
	d := &demoAsker{asker: asker{cli: c}}
	command := d.command("demo", "Answer a question about a made-up retailer, with no set-up", d.openDemo)
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		defer func() { _ = os.RemoveAll(d.scratch) }()
		return run(command, args)
	}
	return command
}

// openDemo opens the example on data up to yesterday, which serves any earlier
// --now as a real database would. A later one gets data in a folder of its own.
func (d *demoAsker) openDemo(ctx context.Context) (*app.App, error) {
	folder, err := d.folder()
	if err != nil {
		return nil, fault.New(fault.Storage, "the demo has nowhere to write: %v; set HOME or TMPDIR to a writable folder",
			"演示数据无处可写：%v；请把 HOME 或 TMPDIR 设为可写的目录", err)
	}
	last := demo.Yesterday(time.Now())
	if asked := demo.Yesterday(d.now); asked.After(last) {
		folder, last = filepath.Join(folder, "until-"+asked.Format(time.DateOnly)), asked
	}
	d.status(d.lang.Pick("Preparing the demo's data…", "正在准备演示数据…"))
	dir, url, err := demo.Project(ctx, folder, last)
	d.status("")
	if err != nil {
		return nil, err
	}
	env := d.Env
	d.dir, d.Env = dir, func(name string) (string, bool) {
		if name == "RETAIL_URL" {
			return url, true
		}
		return env(name)
	}
	return d.open(ctx)
}

// folder returns the user's cache folder, or else a new temporary one: a fixed
// name there could be taken by another account.
func (d *demoAsker) folder() (string, error) {
	cache, err := os.UserCacheDir()
	if cache = filepath.Join(cache, "wenshu"); err == nil && os.MkdirAll(cache, 0o700) == nil {
		return cache, nil
	}
	d.scratch, err = os.MkdirTemp("", "wenshu-demo-")
	return d.scratch, err
}
