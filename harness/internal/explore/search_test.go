package explore

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/wedge-k8s/wedge/harness/internal/explore/idea"
	"github.com/wedge-k8s/wedge/harness/internal/oracle"
	"github.com/wedge-k8s/wedge/harness/schedule"
	"github.com/wedge-k8s/wedge/reports/record"
)

func TestAFindingIsCreditedWithEveryTrialBeforeIt(t *testing.T) {
	g := NewWithT(t)
	firstHit := 0
	state := simulate(t, func(r *simulatedTrial) {
		// The very first schedule meets a flake with the same symptom.
		r.stuckIf(r.number == recordings+1 || r.idea() == "late-answer")
		if r.idea() == "late-answer" && firstHit == 0 {
			firstHit = r.number
		}
	}, "pods", "nodes").search(t.Context(), func(o *Options) { o.First = true })
	g.Expect(firstHit).To(BeNumerically(">", recordings+1+repetitions/2))
	g.Expect(state.Findings).To(HaveExactElements(HaveField("Trials", firstHit)))
	g.Expect(state.Count(Unconfirmed)).To(Equal(1))
}

func TestALastingSymptomIsKeptThoughItsScheduleOftenMisses(t *testing.T) {
	short, long := 0, 0
	state := simulate(t, func(r *simulatedTrial) {
		switch {
		case r.idea() != "failed-write":
		case r.isLong():
			long++
			r.stuckIf(long == 5)
		default:
			short++
			r.stuckIf(short <= 5)
		}
	}, "pods").search(t.Context())
	NewWithT(t).Expect(state.Findings).To(HaveExactElements(And(HaveField("Hits", 4), HaveField("Lasts", true))))
}

func TestSlownessIsNoFindingAndDoesNotEndTheSearch(t *testing.T) {
	g := NewWithT(t)
	state := simulate(t, func(r *simulatedTrial) {
		r.stuckIf(r.fails("pods") && !r.isLong() || r.idea() == "late-answer")
	}, "pods").search(t.Context(), func(o *Options) { o.First = true })
	g.Expect(state.Count(Passing)).To(Equal(1))
	g.Expect(state.Findings).To(HaveExactElements(HaveField("Schedule.Name", "late-answer")))
}

func TestASavedScheduleHasNoStepThatNeverFires(t *testing.T) {
	g := NewWithT(t)
	state := simulate(t, func(r *simulatedTrial) {
		if r.schedule == nil || r.schedule.Steps[0].HoldResponse == "" || r.idea() != "restart" {
			return
		}
		r.stuckIf(true)
		if r.restarts() {
			r.Fired = 1
		}
	}, "pods").search(t.Context())
	g.Expect(state.Findings).To(HaveLen(1))
	saved := state.Findings[0].Saved()
	g.Expect(saved.Steps).To(Equal([]step{{HoldResponse: "create-pods"}}))
	g.Expect(saved.Description).NotTo(ContainSubstring("restart"))
}

func TestASavedScheduleWitnessesTheFaultAndTheRecovery(t *testing.T) {
	g := NewWithT(t)
	state := simulate(t, func(r *simulatedTrial) { r.giveUpIf(r.fails("pods"), "pods") }, "pods", "nodes").search(t.Context(), func(o *Options) { o.First = true })
	saved := state.Findings[0].Saved()
	g.Expect(saved.Validate()).To(Succeed())
	g.Expect(saved.Witness).To(Equal([]string{"refused", "recovered"}))
	g.Expect(saved.Matchers).To(HaveKeyWithValue("recovered", schedule.Matcher{Client: "subject", Verb: "write", Resource: "nodes", Name: "x", When: leavesAnObject, After: "refused"}))
}

func TestFindingsWithOneWordingAreToldApartByCause(t *testing.T) {
	g := NewWithT(t)
	state := simulate(t, func(r *simulatedTrial) {
		r.giveUpIf(r.fails("pods"), "pods")
		r.giveUpIf(r.fails("nodes") || r.loses("pods"), "nodes")
	}, "pods", "nodes").search(t.Context())
	g.Expect(state.Findings).To(ConsistOf(
		HaveField("Cause.Lacks", "subject's create of pods x"),
		And(HaveField("Cause.Lacks", "subject's create of nodes x"), HaveField("Alike", Not(BeEmpty()))),
	))
}

func TestAScoutFindsOneBadErrorAmongManyInAFewTrials(t *testing.T) {
	var resources []string
	for i := range 20 {
		resources = append(resources, fmt.Sprint("kind", i))
	}
	state := simulate(t, func(r *simulatedTrial) { r.giveUpIf(r.fails("kind13"), "kind13") }, resources...).search(t.Context(), func(o *Options) { o.First = true })
	NewWithT(t).Expect(state.Findings).To(HaveExactElements(And(HaveField("Trials", recordings+2), HaveField("Schedule.Steps", HaveLen(1)))))
}

func TestASecondFaultAimsAtWhatTheFirstBroughtOut(t *testing.T) {
	g := NewWithT(t)
	state := simulate(t, func(r *simulatedTrial) {
		if r.fails("pods") {
			r.writes = append(r.writes, "refunds")
			r.giveUpIf(r.fails("refunds"), "refunds")
		}
	}, "pods").search(t.Context(), func(o *Options) { o.First = true })
	g.Expect(state.Findings).To(HaveExactElements(HaveField("Schedule.Steps", Equal([]step{{Fail: "create-pods"}, {Fail: "create-refunds"}}))))
}

func TestAScheduleThatOnlySometimesStrikesIsSharpened(t *testing.T) {
	g := NewWithT(t)
	state := simulate(t, func(r *simulatedTrial) {
		if r.idea() != "failed-write" || !r.fails("pods") {
			return
		}
		// It strikes only if two writes that race come in the other order.
		isForced := r.has(func(st step) bool { return st.Await == "create-quotas" })
		if isForced || r.number%2 == recordings%2 || r.isFirst {
			r.writes = []string{"pods", "quotas", "nodes"}
			r.stuckIf(true)
		}
	}, "pods", "nodes", "quotas").search(t.Context(), func(o *Options) { o.First, o.Shrink = true, false })
	g.Expect(state.Findings).To(HaveExactElements(HaveField("Hits", repetitions)))
	g.Expect(state.Findings[0].Schedule.Steps).To(Equal([]step{{Fail: "create-pods"}, {Await: "create-quotas"}, {Hold: "create-nodes"}, {Release: "create-nodes"}}))
}

func TestAFlakeThatAControlHasShownCostsOneRepeat(t *testing.T) {
	g := NewWithT(t)
	repeats := 0
	state := simulate(t, func(r *simulatedTrial) {
		r.stuckIf(r.number == 1 || r.idea() == "lost-response" && r.isFirst)
		if r.schedule != nil && !r.isFirst {
			repeats++
		}
	}, "pods").search(t.Context())
	g.Expect(state.Findings).To(BeEmpty())
	g.Expect(state.Flakes).To(HaveExactElements(HaveField("Trials", []int{1})))
	g.Expect(repeats).To(Equal(1))
}

func TestControlsRunAlongTheWay(t *testing.T) {
	state := simulate(t, func(*simulatedTrial) {}, "a", "b", "c", "d", "e").search(t.Context())
	NewWithT(t).Expect(state.Controls).To(And(Equal(recordings+len(state.Attempts)/controlInterval), BeNumerically(">", recordings)))
}

func TestAnEndThatTimeAloneBringsAboutIsNoFinding(t *testing.T) {
	g := NewWithT(t)
	state := simulate(t, func(r *simulatedTrial) {
		if r.restarts() || r.idea() == "control" {
			r.stuck("a Pod is left over")
			r.Course.Objector = oracle.LeftOver
		}
	}, "pods").search(t.Context())
	g.Expect(state.Findings).To(BeEmpty())
	g.Expect(state.Count(Excused)).To(BeNumerically(">", 1))
	g.Expect(state.Trials).To(Equal(recordings+len(state.Attempts)+1), "one control, and no repeat")
}

func TestAWorkloadThatSticksByItselfNeedsNoSchedule(t *testing.T) {
	state := simulate(t, func(r *simulatedTrial) { r.stuckIf(true) }).search(t.Context())
	NewWithT(t).Expect(state.Findings).To(HaveExactElements(And(HaveField("Schedule", BeNil()), HaveField("Lasts", true))))
}

func TestAnInterruptKeepsWhatWasConfirmedAndAResumeGoesOn(t *testing.T) {
	g := NewWithT(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	firstTrials := map[string]int{}
	sim := simulate(t, func(r *simulatedTrial) {
		if r.number == recordings+1+repetitions+2 {
			interrupt()
			r.Outcome = ""
			return
		}
		r.stuckIf(r.idea() == "failed-write")
		if r.Outcome == record.Clean && r.schedule != nil {
			firstTrials[r.schedule.Description]++
		}
	}, "pods")
	state := sim.search(ctx)
	g.Expect(state.Findings).To(HaveLen(1))
	g.Expect(state.Findings[0].Saved().Description).To(HaveSuffix("whether that lasts."))
	g.Expect(state.Count(Left)).To(BeNumerically(">", 0))

	state = sim.search(t.Context())
	g.Expect(state.Findings).To(HaveExactElements(HaveField("Lasts", true)))
	g.Expect(state.Count(Left)).To(BeZero())
	g.Expect(firstTrials).To(HaveEach(1))
}

func TestTheCapOnTrialsHoldsOverAllSittings(t *testing.T) {
	sim := simulate(t, func(*simulatedTrial) {}, "pods", "nodes")
	for _, limit := range []int{5, 12} {
		NewWithT(t).Expect(sim.search(t.Context(), func(o *Options) { o.MaxTrials, o.Lanes = limit, 3 }).Trials).To(Equal(limit))
	}
}

func TestShardsShareOutEveryScheduleOnce(t *testing.T) {
	keys := func(shard, shards int) (keys []string) {
		state := simulate(t, func(*simulatedTrial) {}, "pods", "nodes").search(t.Context(), func(o *Options) { o.Shard, o.Shards = shard, shards })
		for _, a := range state.Attempts {
			keys = append(keys, a.Key)
		}
		NewWithT(t).Expect(keys).NotTo(BeEmpty())
		return keys
	}
	NewWithT(t).Expect(slices.Concat(keys(0, 2), keys(1, 2))).To(ConsistOf(keys(0, 1)))
}

func TestTheCorpusComesFirst(t *testing.T) {
	known := schedule.Schedule{Version: 1, Name: "known", Steps: []step{{Restart: "subject"}}}
	state := simulate(t, func(r *simulatedTrial) { r.stuckIf(r.idea() == "known") }, "pods").search(t.Context(), func(o *Options) {
		o.First = true
		o.Corpus = []schedule.Schedule{known}
	})
	NewWithT(t).Expect(state.Findings).To(HaveExactElements(And(HaveField("Trials", recordings+1), HaveField("Schedule.Witness", []string{"listed-again"}))))
}

func TestAStateOfVersion1IsRead(t *testing.T) {
	g := NewWithT(t)
	data, err := os.ReadFile("testdata/state-v1.json")
	g.Expect(err).NotTo(HaveOccurred())
	state, err := parseState(data)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Marshal(state)).To(MatchJSON(data))
	g.Expect(state.Findings).To(HaveExactElements(HaveField("Schedule.Name", "lagging-watch")))
}

func TestAStateThatCannotBeUsedIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":2,"schedules":"new"}`: "needs a newer wedge",
		`{}`:                              "no format version",
		`{"version":1,"schedules":[{"key":"k"}]}`:         "schedule k: the schedule is empty",
		`{"version":1,"schedules":[null]}`:                "null",
		`{"version":1,"findings":[{"symptom":"wedged"}]}`: "finding 1",
		`{"version":1`: "unexpected end",
	} {
		NewWithT(t).Expect(parseState([]byte(text))).Error().To(MatchError(ContainSubstring(want)), text)
	}
}

func TestShrinkingKeepsWhatIsNeededAndStaysValid(t *testing.T) {
	g := NewWithT(t)
	s, err := schedule.Parse([]byte(`{version: 1, fatal: a, matchers: {a: {verb: create}, b: {verb: update}, c: {verb: delete, after: d}, d: {verb: get}, w: {verb: watch}}, steps: [
		{hold: a}, {hold: b}, {stop: subject}, {hold: w}, {release: a}, {start: subject}, {expire: w}, {await: c}, {quiet: x}, {release: b}]}`))
	g.Expect(err).NotTo(HaveOccurred())
	chain := shrink(*s, func(smaller schedule.Schedule) bool {
		return slices.Contains(smaller.Steps, step{Hold: "b"}) && slices.Contains(smaller.Steps, step{Await: "c"})
	})
	shrunk := chain[len(chain)-1]
	g.Expect(shrunk.Steps).To(Equal([]step{{Hold: "b"}, {Await: "c"}, {Quiet: "x"}, {Release: "b"}}))
	g.Expect(shrunk.Matchers).To(And(HaveLen(3), HaveKey("d")))
	g.Expect(shrunk.Fatal).To(BeEmpty())
}

// search goes on from what the last call saved.
func (sim *simulation) search(ctx context.Context, changes ...func(*Options)) *State {
	g := NewWithT(sim.t)
	options := Options{
		Subjects: []string{"subject"}, For: time.Hour, Settle: time.Second, LongSettle: time.Minute, Lanes: 1, Shrink: true,
		Run: sim.run, Store: sim, Say: func(line string) { sim.t.Log(line) },
	}
	for _, change := range changes {
		change(&options)
	}
	state, err := parseState(sim.saved)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(Search(ctx, options, state)).To(Succeed())
	g.Expect(json.Marshal(state)).To(Equal(sim.saved))
	return state
}

func TestAnErrorThatAScoutSawDroppedIsMadeToRepeat(t *testing.T) {
	state := simulate(t, func(r *simulatedTrial) {
		r.giveUpIf(r.idea() == "all-failed", "secrets")
		r.stuckIf(r.has(func(st step) bool { return st.Fail == "create-secrets" && st.UntilReleased }))
	}, "pods", "nodes", "jobs", "secrets", "services").search(t.Context(), func(o *Options) { o.First = true })
	NewWithT(t).Expect(state.Findings).To(HaveExactElements(HaveField("Trials", BeNumerically("<=", recordings+4))))
}

func TestABackoffAfterManyErrorsIsNoFinding(t *testing.T) {
	g := NewWithT(t)
	state := simulate(t, func(r *simulatedTrial) {
		r.stuckIf(r.idea() == idea.RepeatedFailure && r.settle <= time.Minute)
	}, "pods").search(t.Context())
	g.Expect(state.Findings).To(BeEmpty())
	g.Expect(state.Count(Passing)).To(Equal(1))
}

func TestASymptomThatOnlyAScoutShowedIsKept(t *testing.T) {
	state := simulate(t, func(r *simulatedTrial) { r.stuckIf(r.idea() == "all-failed") }, "pods", "nodes", "jobs", "secrets").search(t.Context())
	NewWithT(t).Expect(state.Attempts).To(ContainElement(And(HaveField("Result", Alerted), HaveField("Reason", "it is wedged"))))
}
