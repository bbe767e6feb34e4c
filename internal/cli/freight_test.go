package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"wenshu/internal/app/apptest"
	"wenshu/internal/testdb"
)

// TestFreightCases scores the example with a legacy schema against its stored rows.
func TestFreightCases(t *testing.T) {
	example, err := filepath.Abs("../../examples/freight")
	if err != nil {
		t.Fatal(err)
	}
	testdb.Each(t, func(t *testing.T, url string) {
		for _, name := range []string{"schema.sql", "seed.sql"} {
			script, err := os.ReadFile(filepath.Join(example, name))
			if err != nil {
				t.Fatal(err)
			}
			testdb.Exec(t, url, string(script))
		}
		accept(t, &apptest.Project{Dir: example, Vars: map[string]string{"FREIGHT_URL": url}}, filepath.Join(example, "cases.jsonl"))
	})
}
