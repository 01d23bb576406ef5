package sweep

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestSpread(t *testing.T) {
	g := NewWithT(t)
	g.Expect(spread("0..2s", 3)).To(Equal([]string{"0s", "1s", "2s"}))
	g.Expect(spread("1..3", 6)).To(Equal([]string{"1", "2", "3"}))
	g.Expect(spread("1s", 3)).Error().To(MatchError(ContainSubstring("FROM..TO")))
}
