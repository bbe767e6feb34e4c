package metric_test

import (
	"path/filepath"
	"testing"

	"wenshu/internal/testdb"
)

func TestRetailMatchesStoredRows(t *testing.T) {
	cases := retailCases(t, filepath.Join(testdb.Datasets(t), "retail"))
	testdb.All(t, func(t *testing.T, e testdb.Engine) {
		s := open(t, load(t, retailDir), e.With(t, testdb.LoadRetail))
		for _, c := range cases {
			c.check(t, s, c.Rows)
		}
	})
}
