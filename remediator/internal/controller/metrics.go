package controller

import (
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/wedge-k8s/wedge/remediator/internal/repair"
	"github.com/wedge-k8s/wedge/remediator/internal/rules"
)

type metrics struct {
	rules                      []rules.Rule
	findings, tripped          *prometheus.GaugeVec
	repairs                    *prometheus.CounterVec
	errors, duration, complete prometheus.Gauge
}

// attempts are the outcomes of a repair that was tried.
func attempts() []repair.Outcome {
	return []repair.Outcome{repair.Repaired, repair.Unverified, repair.Changed, repair.Failed}
}

func newMetrics(o Options) *metrics {
	gauge := func(name, help string) prometheus.GaugeOpts {
		return prometheus.GaugeOpts{Namespace: "unwedge", Name: name, Help: help}
	}
	m := &metrics{
		rules:    o.Rules,
		findings: prometheus.NewGaugeVec(gauge("findings", "Objects that the last pass left stuck."), []string{"rule", "confidence"}),
		tripped:  prometheus.NewGaugeVec(gauge("breaker_open", "Findings that the breaker refuses to repair again."), []string{"rule"}),
		repairs: prometheus.NewCounterVec(prometheus.CounterOpts(gauge("repairs_total", "Repairs tried, by how they ended.")),
			[]string{"rule", "outcome"}),
		errors:   prometheus.NewGauge(gauge("scan_errors", "Things that the last pass could not read.")),
		duration: prometheus.NewGauge(gauge("pass_duration_seconds", "How long the last pass took.")),
		complete: prometheus.NewGauge(gauge("last_complete_scan_timestamp_seconds", "When a pass last looked everywhere; 0 before the first.")),
	}
	// A counter that first appears at 1 shows no increase.
	for _, name := range o.Repairing {
		for _, outcome := range attempts() {
			m.repairs.WithLabelValues(name, string(outcome))
		}
	}
	return m
}

func (m *metrics) all() []prometheus.Collector {
	return []prometheus.Collector{m.findings, m.tripped, m.repairs, m.errors, m.duration, m.complete}
}

func (m *metrics) record(results []repair.Result, errs int, took time.Duration) {
	for _, rule := range m.rules {
		stuck := map[rules.Confidence]int{}
		tripped := 0
		for _, r := range results {
			if r.Rule != rule.Name {
				continue
			}
			if r.Stuck() {
				stuck[r.Confidence]++
			}
			if r.Outcome == repair.Tripped {
				tripped++
			}
			if slices.Contains(attempts(), r.Outcome) {
				m.repairs.WithLabelValues(r.Rule, string(r.Outcome)).Inc()
			}
		}
		// A pass that could not look must not silence an alert with a zero.
		if errs > 0 && len(stuck) == 0 {
			continue
		}
		for _, confidence := range []rules.Confidence{rules.Confirmed, rules.Suspected} {
			m.findings.WithLabelValues(rule.Name, string(confidence)).Set(float64(stuck[confidence]))
		}
		m.tripped.WithLabelValues(rule.Name).Set(float64(tripped))
	}
	m.errors.Set(float64(errs))
	m.duration.Set(took.Seconds())
	if errs == 0 {
		m.complete.SetToCurrentTime()
	}
}
