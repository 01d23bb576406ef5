package schedule_test

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestSentences(t *testing.T) {
	s := parse(t, `
matchers:
  retry: {client: kueue, verb: write, says: "Kueue's second\n Retry"}
  evict: {client: kueue, verb: change, resource: workloads, subresource: status, when: has(object.status)}
  watch: {client: kueue, verb: watch, group: batch, resource: jobs}
  gone: {client: kueue, verb: watch, resource: pods, name: a, event: DELETED}
  lists: {client: kueue, verb: list, resource: pods, namespace: kube-system}
  made: {client: user, verb: create, resource: pods, status: 201}
  reboot: {client: machine, verb: act, name: reboot}
steps:
  - hold: retry
  - holdResponse: retry
  - release: retry
  - release: retry
  - loseResponse: evict
  - {fail: retry, status: 429, times: 3}
  - {fail: retry, untilReleased: true}
  - release: retry
  - {delay: reboot, for: 2s}
  - hold: gone
  - expire: watch
  - {lag: lists, asOf: made}
  - restart: subject
  - release: lists
  - await: made
  - touch: made
  - {quiet: kueue, for: 500ms}
  - failover: jobset
  - hold: retry
  - {release: retry, status: 504}
  - holdResponse: retry
  - {release: retry, status: 504}
  - wait: 1s`)
	NewWithT(t).Expect(s.Sentences("kueue")).To(Equal([]string{
		"Hold back Kueue's second Retry",
		"Let Kueue's second Retry reach the API server, and hold back the answer",
		"Release Kueue's second Retry",
		"Deliver the answer to Kueue's second Retry",
		`Let kueue's write to workloads/status ("evict") reach the API server, and lose the answer`,
		"Answer Kueue's second Retry with 429 Too Many Requests, 3 times in a row",
		"Answer Kueue's second Retry with 500 Internal Server Error, every time from now on",
		"Stop refusing Kueue's second Retry",
		"Delay machine's action reboot by 2s",
		"Hold back the event that tells kueue of the deletion of pods named a, and every event behind it",
		"End kueue's watch of jobs.batch with 410 Gone, so that its client lists again and misses the events in between",
		"Serve kueue's list of pods in the namespace kube-system from an API server that has seen nothing since user's creation of pods (answered with 201)",
		"Kill kueue and start it again",
		"Let the API server that serves kueue's list of pods in the namespace kube-system catch up",
		"Wait for user's creation of pods (answered with 201)",
		"Add an annotation to the object of user's creation of pods (answered with 201), which wakes whoever watches it",
		"Wait until kueue has made no request for 500ms",
		"Kill the leader of jobset, so that its other replica takes over",
		"Hold back Kueue's second Retry",
		"End the hold of Kueue's second Retry by answering with 504 Gateway Timeout",
		"Let Kueue's second Retry reach the API server, and hold back the answer",
		"Replace the answer to Kueue's second Retry with 504 Gateway Timeout",
		"Wait for 1s",
	}))
}

func TestClientsAndSubjects(t *testing.T) {
	g := NewWithT(t)
	s := parse(t, `
matchers: {a: {client: user}, b: {client: kueue}, c: {verb: get}}
steps: [{quiet: kueue}, {quiet: autoscaler}, {restart: subject}, {stop: jobset}, {start: jobset}]`)
	g.Expect(s.Clients()).To(Equal([]string{"autoscaler", "kueue", "user"}))
	g.Expect(s.Subjects()).To(Equal([]string{"jobset"}))
}

func TestDisturbsOthers(t *testing.T) {
	for _, c := range []struct {
		matcher, step string
		want          bool
	}{
		{"client: kubelet, verb: watch", "hold: m", false},
		{"client: kube-scheduler, verb: watch", "hold: m", true},
		{"verb: watch, event: DELETED", "expire: m", true},
		{"client: kube-scheduler, verb: watch", "await: m", false},
		{"client: kube-scheduler, verb: list", "fail: m", true},
		{"client: kube-scheduler, verb: update", "hold: m", false},
		{"client: kube-scheduler, verb: update, namespace: '{{trial}}'", "hold: m", false},
		{"client: kube-scheduler, verb: update, namespace: kube-system", "hold: m", true},
		{"verb: get", "restart: subject", false},
		{"verb: get", "restart: kubelet", false},
		{"verb: get", "failover: kube-scheduler", true},
	} {
		s := parse(t, "matchers: {m: {"+c.matcher+"}}\nsteps: [{"+c.step+"}]")
		NewWithT(t).Expect(s.DisturbsOthers("kubelet")).To(Equal(c.want), "%+v", c)
	}
}
