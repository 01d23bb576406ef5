// Package api holds the test that the exported Go API only grows.
package api
