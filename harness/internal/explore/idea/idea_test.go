package idea_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/explore/trace"
	"github.com/wedge-k8s/wedge/harness/internal/fact"
	"github.com/wedge-k8s/wedge/harness/internal/stage"
	"github.com/wedge-k8s/wedge/harness/proxy"
)

// record reads lines of "client verb resource/name [phase]", where the verb may be an event's type. The line
// "wait" is the end of a wait of the workload, "look" its last look in vain, "step" a step that fires,
// and "held" makes the next write one that was held from the start.
func record(trial, script string) trace.Recording {
	start := time.Unix(0, 0)
	r := trace.Recording{Name: trial, Ended: start.Add(time.Hour)}
	r.Course.Through = r.Ended
	r.Course.Replicated = []string{"subject"}
	written, told := map[string]fact.Set{}, map[string]fact.Set{}
	isHeld := false
	var lastLook time.Time
	for i, line := range strings.Split(strings.TrimSpace(strings.ReplaceAll(script, "TRIAL", trial)), "\n") {
		now := start.Add(time.Duration(i+1) * 10 * time.Millisecond)
		words := append(strings.Fields(line), "")
		switch words[0] {
		case "wait":
			r.Course.Waits = append(r.Course.Waits, stage.Wait{LastInVain: lastLook, Ended: now})
			continue
		case "look":
			lastLook = now
			continue
		case "step":
			r.Course.Steps = append(r.Course.Steps, now)
			continue
		case "held":
			isHeld = true
			continue
		}
		resource, name, _ := strings.Cut(words[2], "/")
		m := &proxy.Message{Kind: proxy.Event, Time: now, Client: words[0], Verb: "watch", Event: words[1], Resource: resource, Name: name}
		states := told
		if words[1] != strings.ToUpper(words[1]) {
			states = written
			request := proxy.Message{Kind: proxy.Request, Time: now.Add(-time.Millisecond), Client: words[0], Verb: words[1], Resource: resource, Name: name}
			response := request
			m = &response
			m.Kind, m.Time, m.Request, m.Status = proxy.Response, now, &request, cmp.Or(map[string]int{"create": 201}[words[1]], 200)
			if isHeld {
				request.Time = start
				m.Held = now.Sub(start)
				isHeld = false
			}
		}
		after := fact.Of(map[string]any{"status": map[string]any{"phase": words[3]}})
		if strings.HasPrefix(strings.ToLower(words[1]), "delete") || words[1] == "get" {
			after = nil
		}
		r.Messages = append(r.Messages, trace.Message{Message: m, Before: states[words[2]], After: after, Blind: words[1] == "patch"})
		states[words[2]] = after
	}
	return r
}

func readerOf(script string) *trace.Reader {
	return trace.NewReader([]string{"subject", "companion"}, []trace.Recording{record("t1", script), record("t2", strings.ReplaceAll(script, "x7k2p", "b9q4z"))})
}

const story = `
user create queues/TRIAL
subject ADDED queues/TRIAL
user create jobs/a
subject ADDED jobs/a
subject get queues/TRIAL
subject create pods/a-x7k2p
subject update jobs/a Started
subject ADDED pods/a-x7k2p
subject MODIFIED jobs/a Started
kubelet ADDED pods/a-x7k2p
kubelet patch pods/a-x7k2p Running
subject MODIFIED pods/a-x7k2p Running
subject patch jobs/a Retrying
companion patch jobs/a Pending
wait
machine act /reboot
user delete jobs/a
subject DELETED jobs/a
companion delete pods/a-x7k2p
subject DELETED pods/a-x7k2p`

func derive(script string) []idea.Candidate { return idea.Derive(readerOf(script).Undisturbed[0]) }

func best(candidates []idea.Candidate, name string) idea.Candidate {
	own := slices.DeleteFunc(slices.Clone(candidates), func(c idea.Candidate) bool { return c.Idea != name })
	return slices.MaxFunc(own, func(a, b idea.Candidate) int { return cmp.Compare(a.Promise, b.Promise) })
}

func TestEveryIdeaGivesValidSchedulesUnderKeysOfTheirOwn(t *testing.T) {
	g := NewWithT(t)
	candidates := derive(story)
	var ideas, keys []string
	for _, c := range slices.Concat(candidates, idea.Scouts(candidates)) {
		g.Expect(c.Schedule.Validate()).To(Succeed(), c.Schedule.Description)
		g.Expect(keys).NotTo(ContainElement(c.Key), c.Schedule.Description)
		g.Expect(fmt.Sprint(c.Schedule.Matchers)).NotTo(Or(ContainSubstring("x7k2p"), ContainSubstring("t1")), "it would fit no other trial")
		ideas = append(ideas, c.Idea)
		keys = append(keys, c.Key)
	}
	g.Expect(ideas).To(ContainElements(strings.Fields(`all-failed all-lost failed-write failed-read lost-response repeated-failure late-failure late-timeout conflict
		late-write late-answer late-read overtaken-write stale-write stale-read lagging-watch hidden-state relist
		restart failover restart-between restart-at-rest late-list older-view downtime slow-recreate recreate slow-workload slow-writer late-act`)))
}

func TestShardsWithTracesOfTheirOwnAgreeOnKeys(t *testing.T) {
	var keys [2][]string
	for i, undisturbed := range readerOf(story).Undisturbed {
		for _, c := range idea.Derive(undisturbed) {
			keys[i] = append(keys[i], c.Key)
		}
	}
	NewWithT(t).Expect(keys[0]).To(Equal(keys[1]))
}

func TestAMatcherSaysWhatChangesAndCountsOnlyItsLike(t *testing.T) {
	g := NewWithT(t)
	moments := readerOf(`
		user create jobs/a
		subject update jobs/a Started
		subject patch jobs/a Stopped
		subject update jobs/a Started`).Undisturbed[0].Moments
	started := `!(oldObject.?status.?phase.orValue("") == "Started") && newObject.?status.?phase.orValue("") == "Started"`
	g.Expect(moments[1].Matcher).To(And(HaveField("Verb", "change"), HaveField("When", started), HaveField("Skip", 0)))
	g.Expect(moments[3].Matcher).To(And(HaveField("When", ContainSubstring("Stopped")), HaveField("Skip", 0)), "what it undoes tells it from the first")
	g.Expect(moments[3].ID).To(Equal("subject's change of jobs a (phase=Started) #2"))
}

func TestAWatchLagsFromItsLastEventBeforeADeletion(t *testing.T) {
	candidates := derive(`
		user create jobs/a
		subject ADDED jobs/a
		kubelet ADDED jobs/a
		kubelet create pods/a Pending
		subject ADDED pods/a Pending
		kubelet patch pods/a Running
		subject MODIFIED pods/a Running
		user delete jobs/a
		subject DELETED jobs/a`)
	NewWithT(t).Expect(best(candidates, "lagging-watch").Target).To(Equal("subject's MODIFIED event of pods a (phase=Running)"))
}

func TestAWatchLagsFromTheEchoOfAWriteThatNewsOvertakes(t *testing.T) {
	NewWithT(t).Expect(best(derive(story), "lagging-watch").Target).To(Equal("subject's MODIFIED event of jobs a (phase=Started)"))
}

func TestAStaleWriteIsWokenBySomeoneElsesNewsAndLandsAfterWhatUndoesIt(t *testing.T) {
	NewWithT(t).Expect(best(derive(story), "stale-write").Schedule.Description).To(And(
		ContainSubstring("(phase=Retrying) when it is woken again by a change to pods"), HaveSuffix("companion's change of jobs a (phase=Pending).")))
}

func TestASlowWorkloadBringsOutAWriteForItToOvertake(t *testing.T) {
	g := NewWithT(t)
	reader := readerOf("user create jobs/a\nuser delete jobs/a")
	slow := best(idea.Derive(reader.Undisturbed[0]), "slow-workload")
	under := reader.Read(record("t3", `
		user create jobs/a
		step
		subject update jobs/a Started
		step
		held
		user delete jobs/a
		step`))
	second := idea.DeriveUnder(slow, under, func(*trace.Moment) bool { return false })
	g.Expect(fmt.Sprint(best(second, "late-write").Schedule.Steps)).To(Equal(
		"[hold delete-jobs hold change-jobs quiet subject for 1.5s release delete-jobs quiet subject for 1.5s release change-jobs]"))
}

const deactivation = `
user create jobs/a
look
subject create pods/a
subject patch jobs/a Started
wait
user patch jobs/a Stopping
look
subject patch jobs/a Stopped
wait
user create jobs/b`

func TestAWriteThatComesBeforeTheWorkloadNoticesItsWaitIsOverCanBeOvertaken(t *testing.T) {
	NewWithT(t).Expect(best(derive(deactivation), "late-write").Target).To(Equal("subject's change of jobs a (phase=Started)"))
}

func TestALateFailureIsTriedBeforeAndAfterTheNextBurst(t *testing.T) {
	candidates := derive(deactivation)
	target := best(candidates, "late-failure").Target
	var schedules []string
	for _, c := range candidates {
		if c.Idea == "late-failure" && c.Target == target {
			schedules = append(schedules, fmt.Sprint(c.Schedule.Steps))
		}
	}
	const failure = "[hold change-jobs quiet subject for 1.5s release change-jobs with 500"
	NewWithT(t).Expect(schedules).To(Equal([]string{failure + "]", failure + " hold create-jobs wait 300ms release create-jobs]"}))
}
