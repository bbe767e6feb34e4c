package demo

import (
	"database/sql"
	"encoding/json"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"wenshu/internal/fault"
	"wenshu/internal/testdb"
)

func TestPostgres(t *testing.T) {
	url := testdb.Postgres(t)
	if err := Create(t.Context(), url, casesDay); err != nil {
		t.Fatal(err)
	}
	if err := Create(t.Context(), url, earlyDay); !fault.Is(err, fault.Storage) {
		t.Errorf("loading twice gave %v", err)
	}
	db := open(t, "pgx", url)
	t.Run("equals DuckDB", func(t *testing.T) { sameRows(t, db, newDuckDB(t, casesDay)) })
	t.Run("answers every case", func(t *testing.T) { answersEveryCase(t, db) })
}

func sameRows(t *testing.T, postgres, duck *sql.DB) {
	tables := strings.Fields(value[string](t, duck, "SELECT string_agg(table_name, ' ') FROM duckdb_tables()"))
	if want := value[int](t, postgres, "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema()"); len(tables) != want {
		t.Fatalf("DuckDB has %v, PostgreSQL %d tables", tables, want)
	}
	for _, table := range tables {
		fields := value[string](t, duck, `SELECT string_agg(format('coalesce({}::text, ''NULL'')', column_name), ', ')
			FROM duckdb_columns() WHERE table_name = ?`, table)
		digest := "SELECT md5(string_agg(h, '' ORDER BY h COLLATE \"C\")) FROM (SELECT md5(concat_ws('|', " + fields + ")) AS h FROM " + table + ") hashes"
		if value[string](t, postgres, digest) != value[string](t, duck, digest) {
			t.Errorf("%s differs", table)
		}
	}
}

// answersEveryCase checks that each reference query of the example finds something.
func answersEveryCase(t *testing.T, db *sql.DB) {
	queries := 0
	for line := range strings.Lines(read(t, "../../examples/retail/cases.jsonl")) {
		var c struct{ ID, SQL string }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if c.SQL == "" {
			continue
		}
		queries++
		// A lone NULL or 0 is an aggregate of no rows.
		if value[int](t, db, "SELECT count(*) FROM ("+c.SQL+") q WHERE q::text NOT IN ('()', '(0)')") == 0 {
			t.Errorf("%s finds nothing", c.ID)
		}
	}
	if queries == 0 {
		t.Error("no case has a query")
	}
}
