// Package fact takes objects of any kind apart into facts, such as "its
// condition Ready is True". A fact can be said in words, and tested in CEL.
package fact

import (
	"cmp"
	"fmt"
	"slices"
)

// Class sorts facts by how much they tell of an object's life. The lowest tells most.
type Class int

// The classes.
const (
	// Deleting is the deletion timestamp.
	Deleting Class = iota
	// Condition is a condition whose status is True.
	Condition
	// State is the value of an enumeration, such as a phase, or a flag that is set.
	State
	// Member is an entry of a list, such as a finalizer or a taint.
	Member
	// Presence is a field that exists, whatever its value.
	Presence
	// Value is any other word, or a whole number.
	Value
)

// Fact is something that holds of an object.
type Fact struct {
	Class Class
	// Section is the top-level field that it is about, such as status.
	Section string
	// Depth counts the fields that lead to it.
	Depth int
	// Words say it as a person would, as in "Ready=True".
	Words string
	// The object's name goes between these two to make a CEL condition.
	prefix, suffix string
}

// In returns a CEL condition on the variable of that name. It never fails on an object.
func (f Fact) In(variable string) string { return f.prefix + variable + f.suffix }

func compare(a, b Fact) int {
	return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.Words, b.Words), cmp.Compare(a.In(""), b.In("")))
}

// Set holds the facts of one object.
type Set map[Fact]bool

// Change is a fact that an object has gained or lost.
type Change struct {
	Fact
	Lost bool
}

// Changes returns what differs between two states of an object, the most telling first.
func Changes(before, after Set) []Change {
	var changes []Change
	for f := range after {
		if !before[f] {
			changes = append(changes, Change{Fact: f})
		}
	}
	for f := range before {
		if !after[f] {
			changes = append(changes, Change{Fact: f, Lost: true})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int {
		switch {
		case a.Class != b.Class || a.Lost == b.Lost:
			return compare(a.Fact, b.Fact)
		case a.Lost:
			return 1
		}
		return -1
	})
	return changes
}

// Opposite returns the change that undoes this one.
func (c Change) Opposite() Change { return Change{Fact: c.Fact, Lost: !c.Lost} }

// When returns the condition of a schedule's matcher that selects the change.
func (c Change) When() string {
	had, has := c.In("oldObject"), c.In("newObject")
	if c.Lost {
		return fmt.Sprintf("%s && !(%s)", had, has)
	}
	return fmt.Sprintf("!(%s) && %s", had, has)
}

// String says the change in words.
func (c Change) String() string {
	if c.Lost {
		return "no longer " + c.Words
	}
	return c.Words
}
