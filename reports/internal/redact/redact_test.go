package redact

import (
	"strings"
	"testing"

	"github.com/wedge-k8s/wedge/reports/record"
)

func TestCredentialsAndPaths(t *testing.T) {
	// Put together here, so that no scanner takes this file for a leak.
	key := "-----BEGIN EC " + "PRIVATE KEY-----\nMHcCAQEE+/\n-----END EC " + "PRIVATE KEY-----"
	for text, want := range map[string]string{
		"a " + key + " b": "a REDACTED b",
		`{"k":"` + strings.ReplaceAll(key, "\n", `\n`) + `"}`: `{"k":"REDACTED"}`,
		"tls.key: LS0tLS1CRUdJTiBFQw==":                       "tls.key: REDACTED",
		"got eyJhbGciOiJ.eyJzdWIiOiJ.c2ln.":                   "got REDACTED.",
		"Authorization: Bearer 0123456789abcdef":              "Authorization: Bearer REDACTED",
		`{"token":"0123456789abcdef","a":1}`:                  `{"token":"REDACTED","a":1}`,
		"--password=correct-horse x":                          "--password=REDACTED x",
		"kueue --api-token correct-horse --v 2":               "kueue --api-token REDACTED --v 2",
		"https://me:pw@proxy.example/x":                       "https://me:REDACTED@proxy.example/x",
		"/home/me/.cache/kueue --config=/tmp/w-1/c.yaml":      ".../kueue --config=.../c.yaml",
		`{"stack":"main.f\n\t/srv/ci/go/f.go:12"}`:            `{"stack":"main.f\n\t.../f.go:12"}`,
		"dial unix:///tmp/x/cri.sock in /Users/me":            "dial unix://.../cri.sock in ...",
	} {
		if got := string(Paths(Credentials([]byte(text)))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, text := range []string{
		`{"automountServiceAccountToken":false,"secretName":"webhook-server-cert"}`,
		"GET https://127.0.0.1:6443/apis/batch/v1/jobs and /apis/batch/v1",
		`[{"op":"remove","path":"/metadata/finalizers/0"}]`,
		"kueue.x-k8s.io/provisioning-request at pkg/controller/x.go:3, 3/4 done",
	} {
		if got := string(Paths(Credentials([]byte(text)))); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestSecretsLoseTheirData(t *testing.T) {
	got, err := Secrets([]byte("kind: List\nitems:\n- kind: Secret\n  metadata: {name: s, annotations: {copy: cHJpdmF0ZQ}}\n  data: {a: cHJpdmF0ZQ}\n- kind: ConfigMap\n  data: {a: public}\n"))
	if err != nil || strings.Contains(string(got), "cHJpdmF0ZQ") || !strings.Contains(string(got), "public") {
		t.Errorf("got %s, %v", got, err)
	}
	in := &record.Artifacts{Timeline: []record.Event{{Resource: "secrets", Object: []byte(`{"data":{}}`)}, {Resource: "pods", Object: []byte(`{}`)}}}
	if out := Artifacts(in, Credentials); out.Timeline[0].Object != nil || out.Timeline[1].Object == nil || in.Timeline[0].Object == nil {
		t.Errorf("got %+v from %+v", out, in)
	}
}
