// Package incluster tests, on kind, what is shipped to run inside a cluster:
// unwedge's chart and the soak's Job. The tests have the build tag kind, and
// `make test-kind` runs them.
package incluster
