// Package clusters describes what a trial runs on: a cluster, the upstream
// programs under test, and how one of them is installed and started.
//
// A scenario's author picks a [Subject] from package subjects or writes one,
// and says in a [Spec] what the cluster must offer.
package clusters
