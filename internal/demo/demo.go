// Package demo makes the data and the project folder behind `wenshu demo`.
//
// The data is a made-up retailer's, from 2024-01-01 to a given last day. Its
// words and weights are in retailer.yaml. The generator writes each table as
// CSV, and both engines load that same text.
//
// Every product, day, order and line draws from a random stream of its own, and
// ids come from the date, so history stays put as the last day advances. Only
// what depends on the present moves: the status of recent orders and refunds,
// the current month's daily snapshots, and two planted movements, a regional
// stock-out and a brand's refund surge, which keep their distance from today.
package demo

import (
	"context"
	"strings"
	"time"

	"wenshu/internal/fault"
)

const duckDBScheme = "duckdb:"

// Create makes the retail schema at url and loads the data up to last's calendar
// date. The url is duckdb:PATH, a file that must not exist, or postgres://...,
// an empty database. A failure leaves nothing behind.
func Create(ctx context.Context, url string, last time.Time) error {
	day, err := lastDay(last)
	if err != nil {
		return err
	}
	path, isFile := strings.CutPrefix(url, duckDBScheme)
	switch {
	case isFile && path != "":
		err = createDuckDB(ctx, path, day)
	case strings.HasPrefix(url, "postgres://"), strings.HasPrefix(url, "postgresql://"):
		err = createPostgres(ctx, url, day)
	default:
		return fault.New(fault.Unsupported,
			"the demo data needs a URL of the form duckdb:PATH or postgres://USER@HOST/DATABASE",
			"演示数据的地址须为 duckdb:路径 或 postgres://用户@主机/数据库")
	}
	return orCancelled(ctx, err)
}

// orCancelled returns err, unless it came of ctx ending.
func orCancelled(ctx context.Context, err error) error {
	if err == nil || ctx.Err() == nil {
		return err
	}
	return fault.New(fault.Cancelled,
		"stopped before the demo data was ready; run again to make it",
		"演示数据尚未生成完就被中止；重新运行即可").Because(ctx.Err())
}

func cannotWrite(dir string, cause error) error {
	return fault.New(fault.Storage,
		"cannot write the demo's files in %q; check that it is a folder you can write to and that the disk has room",
		"无法在 %q 写入演示文件；请确认它是可写的文件夹，且磁盘有空间", dir).Because(cause)
}
