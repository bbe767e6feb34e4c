package demo

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	_ "github.com/duckdb/duckdb-go/v2" // the driver

	"wenshu/examples"
	"wenshu/internal/fault"
)

// createDuckDB builds the file in a scratch folder beside path and then moves
// it there, so that a file at path is always complete.
func createDuckDB(ctx context.Context, path string, last time.Time) error {
	if _, err := os.Lstat(path); err == nil {
		return fault.New(fault.Storage,
			"%q already exists; remove it or name a new file",
			"%q 已存在；请先删除它，或换一个文件名", path)
	}
	dir := filepath.Dir(path)
	scratch, err := os.MkdirTemp(dir, ".building-")
	if err != nil {
		return cannotWrite(dir, err)
	}
	defer os.RemoveAll(scratch)

	built, err := buildDuckDB(ctx, scratch, last)
	if err == nil {
		err = os.Rename(built, path)
	}
	if err != nil {
		return cannotWrite(dir, err)
	}
	return nil
}

// buildDuckDB makes a database in dir and returns its path.
func buildDuckDB(ctx context.Context, dir string, last time.Time) (string, error) {
	sheets, err := generate(ctx, last)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "built.duckdb")
	// ATTACH takes any path, where the driver would read ? and % as parts of a URL.
	script := []string{"ATTACH " + literal(path), "USE built", "BEGIN", duckDBSchema()}
	for _, s := range sheets {
		file := filepath.Join(dir, s.table+".csv")
		if err := os.WriteFile(file, s.bytes(), 0o600); err != nil {
			return "", err
		}
		script = append(script, "COPY "+s.table+" FROM "+literal(file)+" (AUTO_DETECT false, HEADER false)")
	}
	script = append(script, "COMMIT", "CHECKPOINT")

	db, err := sql.Open("duckdb", "")
	if err != nil {
		return "", err
	}
	_, err = db.ExecContext(ctx, strings.Join(script, ";\n"))
	return path, errors.Join(err, db.Close())
}

// duckDBSchema is the schema less its indexes, which a column store does not
// need, and its foreign keys, which DuckDB checks as slowly as it does all the rest.
func duckDBSchema() string {
	return regexp.MustCompile(`(?m)^CREATE INDEX .*| REFERENCES \w+`).ReplaceAllString(examples.RetailSchema, "")
}

func literal(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
