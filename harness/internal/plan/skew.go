package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
)

// suits reports whether a part of Kubernetes may talk to that control plane:
// it may lag by skew minor versions, and never lead. A version that is no
// release, such as a commit, is the user's own risk.
func suits(plane string, skew int, part string) bool {
	p, err1 := version.ParseGeneric(plane)
	s, err2 := version.ParseGeneric(part)
	if skew == 0 || err1 != nil || err2 != nil || s.Major() == 0 {
		return true
	}
	lag := int(p.Minor()) - int(s.Minor())
	return lag >= 0 && lag <= skew
}

// choosePlane returns a control plane that suits all parts: the preferred one,
// or else the newest that is the version of a part.
func choosePlane(preferred string, skew int, parts []string) (string, bool) {
	var releases []*version.Version
	for _, part := range parts {
		if v, err := version.ParseGeneric(part); err == nil && v.Major() > 0 {
			releases = append(releases, v)
		}
	}
	slices.SortFunc(releases, func(a, b *version.Version) int {
		order, _ := b.Compare(a.String())
		return order
	})
	planes := []string{preferred}
	for _, v := range releases {
		planes = append(planes, v.String())
	}
	for _, plane := range planes {
		if !slices.ContainsFunc(parts, func(part string) bool { return !suits(plane, skew, part) }) {
			return plane, true
		}
	}
	return "", false
}

// choosePlanes gives every arm its control plane. Arms should differ in the
// subject alone, so they share one where the skew policy allows it.
func (c *Case) choosePlanes(preferred string, demanded bool) error {
	subject := c.Scenario.Subject
	var all []string
	for _, arm := range c.Arms {
		all = append(all, arm.versions()...)
	}
	shared, canShare := choosePlane(preferred, subject.Skew, all)
	for _, arm := range c.Arms {
		plane, ok := shared, canShare
		if !ok {
			plane, ok = choosePlane(preferred, subject.Skew, arm.versions())
		}
		switch {
		case demanded && plane != preferred:
			return fmt.Errorf("%s: Kubernetes %s cannot run %s %s, which may lag the API server by %d minor versions and never lead it; pick the arms' versions with --use",
				c.Record.ID, preferred, subject.Program.Name, strings.Join(slices.Compact(all), " and "), subject.Skew)
		case !ok:
			arm.NotApplicable = "no control plane may run both " + strings.Join(arm.versions(), " and ")
			plane = preferred
		}
		arm.Cluster.Kubernetes = plane
	}
	return nil
}
