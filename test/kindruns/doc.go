// Package kindruns tests the command wedge, which it finds on the PATH, with
// --cluster kind. The tests have the build tag kind, and `make test-kind` runs them.
package kindruns
