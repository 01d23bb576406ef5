//go:build cgo && unix

package nvmlfuncs

/*
#cgo linux LDFLAGS: -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>

// Every NVML function takes at most eight integers or pointers and returns one,
// so on 64-bit platforms one signature forwards them all.
typedef uintptr_t word;
enum { FUNCTION_NOT_FOUND = 13 };

#define F(name) \
	__attribute__((weak)) word name(word a, word b, word c, word d, word e, word f, word g, word h) { \
		word (*loaded)(word, word, word, word, word, word, word, word) = dlsym(RTLD_NEXT, #name); \
		return loaded ? loaded(a, b, c, d, e, f, g, h) : FUNCTION_NOT_FOUND; \
	}
#include "functions.h"
*/
import "C"
