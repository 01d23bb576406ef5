package unwedgechart

import (
	"regexp"
	"strconv"
)

const value = `("(?:[^"\\]|\\.)*"|\S*)`

// A repair that was written is "repaired" or, if unwedge did not see the state go, "unverified".
var repairLine = regexp.MustCompile(`(?m)^time=\S+ level=\S+ msg=(?:repaired|unverified) rule=\S+ object=` + value + ` .* remedy=` + value + ` detail=`)

// Repairs returns a line for each repair that a log tells of.
func Repairs(log string) (repairs []string) {
	for _, found := range repairLine.FindAllStringSubmatch(log, -1) {
		repairs = append(repairs, unquote(found[1])+": "+unquote(found[2]))
	}
	return repairs
}

func unquote(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return plain
	}
	return text
}
