// Command wenshu answers business questions from your own databases.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"wenshu/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := cli.Run(ctx, os.Args[1:], cli.Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Env: os.LookupEnv})
	stop()
	os.Exit(status)
}
