package query

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Only a new process shows what the drivers and the linked engines make of TZ.
func TestCasesInOtherProcessZones(t *testing.T) {
	for _, name := range []string{"UTC", "Asia/Shanghai", "America/New_York"} {
		process := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", "^TestCases$/./^zones")
		process.Env = append(os.Environ(), "TZ="+name)
		if out, err := process.CombinedOutput(); err != nil || !strings.Contains(string(out), "PASS: TestCases/duckdb/zones") {
			t.Errorf("in %s: %v\n%s", name, err, out)
		}
	}
}
