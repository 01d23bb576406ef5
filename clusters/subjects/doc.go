// Package subjects installs and starts the programs that scenarios test.
//
// [New] takes the [Description] of any controller. [Builtin] and the functions
// named after programs give those that wedge knows. Each returns a value for a
// scenario's Subject or Support.
package subjects
