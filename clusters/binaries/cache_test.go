package binaries

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"

	"github.com/wedge-k8s/wedge/clusters"
	"github.com/wedge-k8s/wedge/clusters/internal/process"
	"github.com/wedge-k8s/wedge/internal/selfexec"
)

// supplier is a source that has everything, and calls midway when half of a program is written.
type supplier struct {
	source
	gets   atomic.Int32
	midway func()
}

func (*supplier) has(context.Context, clusters.Program, string) error { return nil }

func (s *supplier) get(_ context.Context, _ clusters.Program, _, _, path string) (string, error) {
	s.gets.Add(1)
	if err := os.WriteFile(path, []byte("wh"), 0o755); err != nil {
		return "", err
	}
	if s.midway != nil {
		s.midway()
	}
	return "a test", os.WriteFile(path, []byte("whole"), 0o755)
}

func (w *world) supplied(from *supplier) *Store {
	store := w.open("module")
	store.sources = []source{from}
	return store
}

func TestMain(m *testing.M) {
	selfexec.Run(map[string]func([]string) int{"hang": func(args []string) int {
		store, err := Open(Options{Dir: args[0], Sources: "module"})
		if err == nil {
			store.sources = []source{&supplier{midway: func() { fmt.Println(); time.Sleep(time.Hour) }}}
			_, err = store.Get(context.Background(), Etcd(), EtcdVersion)
		}
		fmt.Fprintln(os.Stderr, err)
		return 1
	}})
	SetDefaultEventuallyTimeout(time.Minute)
	os.Exit(m.Run())
}

func TestManyAtOnceFetchOnce(t *testing.T) {
	w, from := newWorld(t), new(supplier)
	var all errgroup.Group
	for range 4 {
		store := w.supplied(from)
		for range 4 {
			all.Go(func() error {
				binary, err := store.Get(t.Context(), Etcd(), EtcdVersion)
				if content, _ := os.ReadFile(binary.Path); err == nil && string(content) != "whole" {
					return fmt.Errorf("got %q", content)
				}
				return err
			})
		}
	}
	w.Expect(all.Wait()).To(Succeed())
	w.Expect(from.gets.Load()).To(BeEquivalentTo(1))
}

// hang returns a function that kills another wedge, which by then is halfway through getting etcd.
func (w *world) hang() (kill func()) {
	helper, err := process.Helper("hang", w.cache)
	w.Expect(err).NotTo(HaveOccurred())
	other := exec.Command(helper.Path, helper.Args...)
	out, err := other.StdoutPipe()
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(other.Start()).To(Succeed())
	kill = func() { _, _ = other.Process.Kill(), other.Wait() }
	w.t.Cleanup(kill)
	w.Expect(out.Read(make([]byte, 1))).To(Equal(1))
	return kill
}

func TestTakesOverFromAKilledWedge(t *testing.T) {
	w := newWorld(t)
	store, kill := w.supplied(new(supplier)), w.hang()
	got := make(chan clusters.Binary, 1)
	go func() {
		binary, _ := store.Get(t.Context(), Etcd(), EtcdVersion)
		got <- binary
	}()
	w.Eventually(w.said).WithArguments("waiting for another wedge").Should(HaveLen(1))
	kill()
	w.Expect(os.ReadFile((<-got).Path)).To(BeEquivalentTo("whole"))
}

func TestClean(t *testing.T) {
	w := newWorld(t)
	store, kill := w.supplied(new(supplier)), w.hang()
	kept := w.get(store, Etcd(), "v3.5.0")
	w.Expect(store.Clean()).To(BeEmpty(), "the other wedge is alive")
	kill()
	removed, err := store.Clean()
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(removed).To(ConsistOf(And(ContainSubstring("etcd-"+EtcdVersion), Not(BeAnExistingFile()))))
	w.Expect(store.List()).To(ConsistOf(kept))
	w.Expect(store.Has(Pin{Program: Etcd(), Version: "v3.5.0"})).To(BeTrue())
	w.Expect(store.Has(Pin{Program: Etcd(), Version: EtcdVersion})).To(BeFalse())
}

func TestDamageIsRepaired(t *testing.T) {
	for name, damage := range map[string]func(path string) error{
		"changed":        func(path string) error { return os.WriteFile(path, []byte("hole"), 0o755) },
		"removed":        os.Remove,
		"not executable": func(path string) error { return os.Chmod(path, 0o644) },
		"index emptied":  func(path string) error { return os.Truncate(filepath.Join(filepath.Dir(path), entryFile), 0) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			before := w.get(w.supplied(new(supplier)), Etcd(), EtcdVersion)
			w.Expect(damage(before.Path)).To(Succeed())
			w.Expect(w.get(w.supplied(new(supplier)), Etcd(), EtcdVersion)).To(Equal(before))
			w.Expect(executable(before.Path)).To(Succeed())
			w.Expect(w.said("damaged")).To(HaveLen(1))
		})
	}
}
