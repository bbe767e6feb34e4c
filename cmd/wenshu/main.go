// Command wenshu answers business questions from your own databases.
package main

import (
	"context"
	"os"

	"wenshu/internal/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Console{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Env: os.LookupEnv}))
}
