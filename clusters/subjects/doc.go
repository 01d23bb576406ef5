// Package subjects installs and starts the upstream programs that scenarios
// test. Each function returns a value for a scenario's Subject or Support.
package subjects
