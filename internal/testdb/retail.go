package testdb

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// retail is the generated data set: its schema, and each table as CSV with a header.
var retail struct {
	once   sync.Once
	schema string
	tables []string // parents first
	csv    map[string][]byte
	err    error
}

// LoadRetail fills the empty database at url with the data that the stored rows
// of retail/cases.jsonl in [Datasets] were computed from. It runs that folder's
// generate.py with python3, once for all the tests of a binary.
func LoadRetail(t testing.TB, url string) {
	t.Helper()
	dir := filepath.Join(Datasets(t), "retail")
	retail.once.Do(func() { retail.err = generateRetail(dir, t.TempDir()) })
	if retail.err != nil {
		t.Fatalf("generate the retail data: %v", retail.err)
	}
	unwanted := ` REFERENCES \w+` // checking foreign keys would take most of the time
	if strings.HasPrefix(url, "duckdb:") {
		unwanted += `|CREATE INDEX .*`
	}
	Exec(t, url, regexp.MustCompile(unwanted).ReplaceAllString(retail.schema, ""))
	for _, table := range retail.tables {
		if err := copyCSV(t, url, table, retail.csv[table]); err != nil {
			t.Fatalf("load %s: %v", table, err)
		}
	}
	Exec(t, url, "ANALYZE")
}

func generateRetail(dir, scratch string) error {
	if output, err := exec.Command("python3", "-B", filepath.Join(dir, "generate.py"), scratch).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	schema, err := os.ReadFile(filepath.Join(dir, "schema.sql"))
	if err != nil {
		return err
	}
	retail.schema, retail.csv = string(schema), map[string][]byte{}
	for _, match := range regexp.MustCompile(`CREATE TABLE (\w+)`).FindAllStringSubmatch(retail.schema, -1) {
		table := match[1]
		retail.tables = append(retail.tables, table)
		if retail.csv[table], err = os.ReadFile(filepath.Join(scratch, table+".csv")); err != nil {
			return err
		}
	}
	return nil
}

func copyCSV(t testing.TB, url, table string, csv []byte) error {
	if strings.HasPrefix(url, "duckdb:") {
		file := filepath.Join(t.TempDir(), "rows.csv")
		if err := os.WriteFile(file, csv, 0o600); err != nil {
			return err
		}
		return execDuckDB(url, "COPY "+table+" FROM '"+strings.ReplaceAll(file, "'", "''")+"' (AUTO_DETECT false, HEADER true)")
	}
	conn, err := pgconn.Connect(t.Context(), url)
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	_, err = conn.CopyFrom(t.Context(), bytes.NewReader(csv), "COPY "+table+" FROM STDIN (FORMAT csv, HEADER true, ENCODING 'UTF8')")
	return err
}
