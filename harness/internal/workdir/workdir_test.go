package workdir

import (
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestCleanRemovesOnlyWhatTheDeadLeft(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("TMPDIR", t.TempDir())
	create := func() *Dir {
		dir, err := Create()
		g.Expect(err).NotTo(HaveOccurred())
		return dir
	}
	aged := func(prefix string, age time.Duration) string {
		path, err := os.MkdirTemp("", prefix)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(os.Chtimes(path, time.Time{}, time.Now().Add(-age))).To(Succeed())
		return path
	}
	alive, dead := create(), create()
	g.Expect(dead.lock.Close()).To(Succeed())
	old, young, foreign := aged("wedge-brief-", 2*time.Hour), aged("wedge-brief-", time.Minute), aged("wedge-work", 2*time.Hour)

	g.Expect(Clean()).To(ConsistOf(dead.Path, old))
	g.Expect([]string{dead.Path, old}).To(HaveEach(Not(BeADirectory())))
	g.Expect([]string{alive.Path, young, foreign}).To(HaveEach(BeADirectory()))
	g.Expect(alive.Remove()).To(Succeed())
}
