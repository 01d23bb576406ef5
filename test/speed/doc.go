// Package speed holds the benchmarks of wedge as a whole. `make bench` runs them.
package speed
