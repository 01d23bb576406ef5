package diagnosis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wedge-k8s/wedge/remediator/internal/diagnosis"
	"github.com/wedge-k8s/wedge/remediator/internal/objects"
)

func TestCases(t *testing.T) {
	for _, c := range allCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			all := c.build(t, nil)
			s := newSource(all, !c.Partial)
			findings := s.scan().Findings
			text := asJSON(t, findings)
			if got := summary(findings); !slices.Equal(got, c.Finds) {
				t.Fatalf("found %q, want %q\n%s", got, c.Finds, text)
			}
			for _, part := range c.Says {
				if !strings.Contains(text, part) {
					t.Errorf("the findings do not say %q:\n%s", part, text)
				}
			}
			for _, part := range c.Never {
				if strings.Contains(text, part) {
					t.Errorf("the findings say %q:\n%s", part, text)
				}
			}
			for _, f := range findings {
				checkAdvice(t, f)
			}
			if victim, want, ok := strings.Cut(c.Why, " "); ok {
				i := slices.IndexFunc(all, func(o objects.Object) bool { return o.Metadata().UID == victim })
				if answer := diagnosis.Why(s, all[i], options()); string(answer.Verdict) != want {
					t.Errorf("why %s: %s, want %s\n%s", victim, answer.Verdict, want, asJSON(t, answer))
				}
			}
		})
	}
}

func checkAdvice(t *testing.T, f diagnosis.Finding) {
	if f.Chain == nil {
		return
	}
	if f.Remedy != "" || f.Plan != nil || f.Advice == "" {
		t.Errorf("a diagnosis has advice and no remedy: %+v", f)
	}
	for _, advice := range f.Do {
		if _, command, _ := strings.Cut(advice, ": kubectl "); strings.Contains(command, ". ") || strings.HasSuffix(command, ".") {
			t.Errorf("words follow a command that is to be copied: %s", advice)
		}
	}
	if text := asJSON(t, f); strings.Contains(text, "%!") {
		t.Errorf("a message is malformed: %s", text)
	}
}

func TestEveryDiagnosisHasACase(t *testing.T) {
	cases := allCases(t)
	for _, name := range diagnosis.Names() {
		finds := func(c testCase) bool { return strings.Contains("\n"+strings.Join(c.Finds, "\n"), "\n"+name+" ") }
		if !slices.ContainsFunc(cases, finds) {
			t.Errorf("no case finds %s", name)
		}
	}
}

func TestAStateThatHasJustBegunIsCountedAndNotReported(t *testing.T) {
	for _, c := range allCases(t) {
		if len(c.Finds) == 0 {
			continue
		}
		// Times keep their order, and all fall within the last four minutes.
		result := newSource(c.build(t, func(ago time.Duration) time.Duration { return ago / 200 }), !c.Partial).scan()
		if len(result.Findings) > 0 || len(result.Young) == 0 {
			t.Errorf("%s: found %q, and %d too young", c.Name, summary(result.Findings), len(result.Young))
		}
	}
}

func TestWhyAgreesWithScan(t *testing.T) {
	for _, c := range allCases(t) {
		all := c.build(t, nil)
		s := newSource(all, !c.Partial)
		findings := s.scan().Findings
		for _, o := range all {
			named := slices.ContainsFunc(findings, func(f diagnosis.Finding) bool { return f.UID == o.Metadata().UID })
			stuck := diagnosis.Why(s, o, options()).Verdict == diagnosis.Stuck
			if named && !stuck || stuck && len(findings) == 0 {
				t.Errorf("%s: scan finds %q, and why says of %s that stuck is %t", c.Name, summary(findings), o.Metadata().UID, stuck)
			}
		}
	}
}

// An object that is left out of a dump must not be said to be gone, nor make a healthy cluster look stuck for certain.
func TestAPartOfAClusterProvesNoAbsence(t *testing.T) {
	for _, c := range allCases(t) {
		all := c.build(t, nil)
		for i, left := range all {
			findings := newSource(slices.Delete(slices.Clone(all), i, i+1), false).scan().Findings
			text := strings.Join(summary(findings), "\n")
			for _, f := range findings {
				text += "\n" + strings.Join(f.Evidence, "\n")
			}
			name := left.Metadata().Name
			if strings.Contains(text, name+" does not exist") || strings.Contains(text, name+" is gone") || len(c.Finds) == 0 && strings.Contains(text, " confirmed") {
				t.Errorf("%s, without %s:\n%s", c.Name, left.Metadata().UID, text)
			}
		}
	}
}

func TestOnlyDeclaredKindsAreAskedFor(t *testing.T) {
	for _, c := range allCases(t) {
		s := newSource(c.build(t, nil), true)
		s.scan()
		for kind, asked := range s.asked {
			// A reference may lead to any kind. Secrets are listed only when a namespace waits for one, and no role grants that.
			if asked && kind.API().Known() && kind != objects.KindSecret && !slices.Contains(diagnosis.Reads(), kind) {
				t.Errorf("%s: %s is read, and no diagnosis declares it", c.Name, kind)
			}
		}
	}
}

// crowds are clusters in which many objects share one cause, or one search for a cause.
func crowds() map[string]func(i int) string {
	const ready = `"Node/n%[1]d": {"conditions": {"Ready": "True"}, "status": {"allocatable": {"cpu": "8", "nvidia.com/gpu": "%[2]d"}, "capacity": {"nvidia.com/gpu": "8"}}}`
	return map[string]func(int) string{
		"pods on a dead node": func(i int) string {
			return fmt.Sprintf(`"Node/dead": {"conditions": {"Ready": "Unknown 9h-ago"}},
				"Pod/p%d": {"deleted": "8h-ago", "grace": 30, "spec": {"nodeName": "dead"}, "status": {"phase": "Running"}}`, i)
		},
		"pods of all sizes that wait for faulty nodes": func(i int) string {
			return fmt.Sprintf(ready+`, "Pod/p%[1]d": {"conditions": {"PodScheduled": "False 9h-ago Unschedulable Insufficient nvidia.com/gpu"}, "status": {"phase": "Pending"},
				"spec": {"containers": [{"resources": {"requests": {"cpu": "%[1]dm", "nvidia.com/gpu": "8"}}}]}}`, i, 7)
		},
		"a namespace's contents": func(i int) string {
			return fmt.Sprintf(`"Namespace/ml": {"deleted": "9h-ago"}, "Widget.example.com/w%d": {"deleted": "9h-ago", "finalizers": ["example.com/tidy"]}`, i)
		},
		"a full queue": func(i int) string {
			return fmt.Sprintf(`"LocalQueue/q": {"spec": {"clusterQueue": "q"}}, "ClusterQueue/q": {"conditions": {"Active": "True"}},
				"Workload/has%[1]d": {"conditions": {"QuotaReserved": "True", "Admitted": "True"}, "status": {"admission": {"clusterQueue": "q"}}},
				"Workload/wants%[1]d": {"spec": {"queueName": "q"}, "conditions": {"QuotaReserved": "False 9h-ago Pending insufficient unused quota for cpu in flavor f, 1 more needed"}}`, i)
		},
		"a ring of owners": func(i int) string {
			return fmt.Sprintf(`"Widget.example.com/w%d": {"owner": "Widget.example.com/w%d", "deleted": "9h-ago", "finalizers": ["foregroundDeletion"]}`, i, (i+1)%50+i/50*50)
		},
	}
}

func crowd(t testing.TB, member func(int) string, size int) source {
	members := make([]string, size)
	for i := range members {
		members[i] = member(i)
	}
	return newSource(testCase{Objects: []byte("{" + strings.Join(members, ",") + "}")}.build(t, nil), true)
}

func TestVictimsOfOneCauseAreOneFinding(t *testing.T) {
	for name, want := range map[string]string{
		"pods on a dead node":    "dead-node Node/dead confirmed",
		"a namespace's contents": "overdue-deletion Namespace/ml suspected",
		"a ring of owners":       "overdue-deletion Widget/w0 confirmed",
	} {
		findings := crowd(t, crowds()[name], 50).scan().Findings
		if got := summary(findings); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: found %q, want %q", name, got, want)
		} else if f := findings[0]; f.Kind == objects.KindNode && (f.WaitingCount != 50 || len(f.Waiting) != 10) {
			t.Errorf("%s: %d wait, of which %d are named", name, f.WaitingCount, len(f.Waiting))
		}
	}
}

// BenchmarkCrowds shows that ten times the objects take about ten times as long.
func BenchmarkCrowds(b *testing.B) {
	for name, member := range crowds() {
		for _, size := range []int{1_000, 10_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				s := crowd(b, member, size)
				for b.Loop() {
					s.scan()
				}
			})
		}
	}
}
