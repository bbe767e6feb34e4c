package app_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver

	"wenshu/internal/app"
	"wenshu/internal/app/apptest"
	"wenshu/internal/eval"
	"wenshu/internal/sql/policy"
)

var engines = []string{"postgres", "duckdb"}

// samples are measurements in milliseconds, by unit.
type samples map[string][]float64

func (s samples) add(unit string, ms float64) { s[unit] = append(s[unit], ms) }

// report gives the median of each unit, and the 95th percentile of the overhead.
func (s samples) report(b *testing.B) {
	for unit, values := range s {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
	b.ReportMetric(s["overhead-ms"][len(s["overhead-ms"])*95/100], "overhead-p95-ms")
	b.ReportMetric(0, "ns/op")
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

// BenchmarkAnswer measures what a direct answer costs beyond the database's time,
// over the retail questions in turn, with each turn saved. As a check on the
// reported database-ms, bare-ms is the same SQL through database/sql.
func BenchmarkAnswer(b *testing.B) {
	file, err := os.Open("../../examples/retail/cases.jsonl")
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	cases, err := eval.Read(file.Name(), file)
	if err != nil {
		b.Fatal(err)
	}
	for _, engine := range engines {
		b.Run(engine, func(b *testing.B) {
			url := apptest.Demo(b, engine)
			a := apptest.Retail(b, url).Open()
			driver := "pgx"
			if path, isFile := strings.CutPrefix(url, "duckdb:"); isFile {
				driver, url = "duckdb", path+"?access_mode=read_only"
			} else {
				url += "?default_query_exec_mode=exec" // plan each time, as wenshu does
			}
			bare, err := sql.Open(driver, url)
			if err != nil {
				b.Fatal(err)
			}
			defer bare.Close()
			var requests []app.Request
			for _, c := range cases {
				r := app.Request{User: policy.Operator, Question: c.Question, Now: c.Now}
				if a.Ask(b.Context(), r).Status == app.Answered {
					requests = append(requests, r)
				}
			}
			measured := samples{}
			for i := 0; b.Loop(); i++ {
				started := time.Now()
				answer := a.Ask(b.Context(), requests[i%len(requests)])
				measured.add("overhead-ms", ms(time.Since(started))-answer.Timing.Database)
				measured.add("database-ms", answer.Timing.Database)

				started = time.Now()
				if _, err := bare.Exec(answer.SQL); err != nil || answer.Status != app.Answered {
					b.Fatal(answer.Text, err)
				}
				measured.add("bare-ms", ms(time.Since(started)))
			}
			measured.report(b)
		})
	}
}

// BenchmarkProcess measures a whole `wenshu ask` beyond the database's time: the
// first in a project, which makes the state and the value index, and later ones.
// cpu-ms is all that the process used, so with DuckDB it includes the database.
func BenchmarkProcess(b *testing.B) {
	program := filepath.Join(b.TempDir(), "wenshu")
	if out, err := exec.Command("go", "build", "-o", program, "wenshu/cmd/wenshu").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	for _, engine := range engines {
		b.Run(engine, func(b *testing.B) {
			url := apptest.Demo(b, engine)
			dir := apptest.Retail(b, url).Dir
			for _, run := range []string{"first", "later"} {
				b.Run(run, func(b *testing.B) {
					measured := samples{}
					for b.Loop() {
						if run == "first" {
							_ = os.RemoveAll(filepath.Join(dir, ".wenshu"))
						}
						ask := exec.Command(program, "-C", dir, "ask", "--json", "--now", apptest.Now.Format(time.RFC3339), "上个月华东区销售额同比变化怎么样")
						ask.Env = []string{"RETAIL_URL=" + url}
						started := time.Now()
						out, err := ask.Output()
						wall := time.Since(started)
						var answer struct{ Timing app.Timing }
						if err != nil || json.Unmarshal(out, &answer) != nil {
							b.Fatalf("%v\n%s", err, out)
						}
						measured.add("overhead-ms", ms(wall)-answer.Timing.Database)
						measured.add("database-ms", answer.Timing.Database)
						measured.add("cpu-ms", ms(ask.ProcessState.UserTime()+ask.ProcessState.SystemTime()))
					}
					measured.report(b)
				})
			}
		})
	}
}
