package render_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/wedge-k8s/wedge/reports/internal/render"
	"github.com/wedge-k8s/wedge/reports/internal/reportstest"
	"github.com/wedge-k8s/wedge/reports/internal/verdict"
	"github.com/wedge-k8s/wedge/reports/record"
)

// soak writes the folder of a run of five scenarios with n trials in all.
func soak(b *testing.B, n int) string {
	r := reportstest.New("run")
	for i := range 5 {
		id, each := fmt.Sprint("scenario-", i), n/20
		r.Arm(id, record.Unfixed, "v1", fmt.Sprintf("%d stuck, %d error", each-each/100, each/100))
		r.Arm(id, record.Fixed, "v2", fmt.Sprint(each, " clean"))
		r.Arm(id, record.Candidate, "v3", fmt.Sprintf("%d clean, %d stuck", each/2, each/2))
		r.Arm(id, record.Remediated, "v1", fmt.Sprint(each, " healed"))
	}
	var first, rest []record.Trial
	for _, t := range r.Trials {
		if t.Round == 0 {
			first = append(first, t)
		} else {
			rest = append(rest, t)
		}
	}
	r.Trials = first
	dir := r.Write(b, func(t record.Trial) *record.Artifacts { return reportstest.Race(t.Outcome == record.Clean) })
	// The writer would sync each of the rest.
	f, err := os.OpenFile(filepath.Join(dir, "journal.jsonl"), os.O_WRONLY|os.O_APPEND, 0)
	must(b, err)
	for _, t := range rest {
		must(b, json.NewEncoder(f).Encode(map[string]any{"version": record.Version, "trial": t}))
	}
	must(b, f.Close())
	return dir
}

// BenchmarkReport reads a run, judges it, and saves report.json and report.html.
func BenchmarkReport(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("trials=", n), func(b *testing.B) {
			dir := soak(b, n)
			b.ReportAllocs()
			for b.Loop() {
				rec := reportstest.Read(b, dir)
				must(b, render.Save(dir, verdict.Judge(rec), rec))
			}
			page, err := os.Stat(filepath.Join(dir, "report.html"))
			must(b, err)
			b.ReportMetric(float64(page.Size()), "page-bytes")
		})
	}
}
