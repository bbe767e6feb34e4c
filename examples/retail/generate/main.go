// Generate fills a database with the retail example's synthetic data.
//
//	go run ./examples/retail/generate URL [LAST_DAY]
//
// URL is duckdb:PATH for a new file, or postgres://... for an empty database.
// LAST_DAY is YYYY-MM-DD, by default yesterday in Beijing. The questions in
// cases.jsonl are written for 2026-03-17.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"time"

	"wenshu/internal/demo"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	usage := errors.New("usage: generate duckdb:PATH|postgres://USER@HOST/DATABASE [YYYY-MM-DD]")
	if len(args) == 0 || len(args) > 2 {
		return usage
	}
	last := demo.Yesterday(time.Now())
	if len(args) == 2 {
		var err error
		if last, err = time.Parse(time.DateOnly, args[1]); err != nil {
			return usage
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return demo.Create(ctx, args[0], last)
}
