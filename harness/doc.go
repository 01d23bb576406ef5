// Package harness is what a scenario is written against.
//
// A [Scenario] joins a subject, a workload, a schedule and an [Oracle]. The
// workload and the oracle work through a [Trial]. Package cli runs scenarios.
package harness
