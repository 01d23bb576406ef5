package bisect

import (
	"math/bits"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/wedge-k8s/wedge/reports"
)

func TestBisectProbesBothSidesOfTheTurn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sides := rapid.Permutation([]reports.Verdict{reports.NotFixed, reports.Fixed}).Draw(t, "sides")
		n := rapid.IntRange(2, 40).Draw(t, "versions")
		turn, skipped := rapid.IntRange(0, n).Draw(t, "turn"), rapid.SliceOfN(rapid.IntRange(0, n-1), 0, 4).Draw(t, "skipped")
		var probed []int
		g := NewWithT(t)
		g.Expect(search(n, func(i int) (reports.Verdict, error) {
			g.Expect(probed).NotTo(ContainElement(i))
			probed = append(probed, i)
			if slices.Contains(skipped, i) {
				return reports.Inconclusive, nil
			}
			if i < turn {
				return sides[0], nil
			}
			return sides[1], nil
		})).To(Succeed())
		before, after := turn-1, turn
		for slices.Contains(skipped, before) {
			before--
		}
		for slices.Contains(skipped, after) {
			after++
		}
		if before >= 0 && after < n {
			g.Expect(probed).To(ContainElements(before, after))
		}
		g.Expect(len(probed)).To(BeNumerically("<=", 2+bits.Len(uint(n))+len(skipped)))
	})
}
