// Package redact takes credentials and a machine's paths out of text that will
// be shown to other people. The proxy already leaves out Secrets and tokens;
// this catches what a subject prints or copies elsewhere.
package redact

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wedge-k8s/wedge/reports/record"
)

// Mark stands where a credential was.
const Mark = "REDACTED"

// credentialFlag matches a flag whose value, in the next argument, is a credential.
const credentialFlag = `--[\w-]*(?i:token|password|client[_-]?secret|(?:api|access|secret)[_-]?key)`

var wholeCredentialFlag = regexp.MustCompile(`^` + credentialFlag + `$`)

// credentialWords has a part of every name for a credential, in lower case. "key" alone is in most objects.
var credentialWords = []string{"token", "password", "secret", "key-data", "apikey", "api-key", "api_key", "accesskey", "access-key", "access_key"}

// Each pattern's first group stays. Hints spare most text the slow patterns.
var credentials = []struct {
	hints   []string
	pattern *regexp.Regexp
}{
	{[]string{"private key"}, regexp.MustCompile(`()-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[A-Za-z0-9+/=\s]|\\+[nr])*(?:-----END [A-Z ]*PRIVATE KEY-----)?`)},
	// Any PEM block in base64, as a kubeconfig has its key.
	{[]string{"ls0tls1crudjti"}, regexp.MustCompile(`()LS0tLS1CRUdJTi[A-Za-z0-9+/=]+`)},
	{[]string{"eyj"}, regexp.MustCompile(`()eyJ[\w-]{6,}\.[\w-]{6,}\.[\w-]*`)},
	{[]string{"bearer ", "basic "}, regexp.MustCompile(`(Bearer |(?i:authorization)\W{1,6}(?i:bearer|basic) )[\w.~+/=-]{8,}`)},
	{credentialWords, regexp.MustCompile(
		`((?i:token|password|client[_-]?secret|(?:api|access|secret)[_-]?key|key-data)\\?["']?(?:=|: ?)\\?["']?)[\w.~+/=@!-]{8,}`)},
	{credentialWords, regexp.MustCompile(`(` + credentialFlag + ` +['"]?)[\w.~+/=@!][\w.~+/=@!-]{7,}`)},
	{[]string{"://"}, regexp.MustCompile(`(://[^\s/:@"]+:)[^\s/@"]+(@)`)},
}

// Credentials takes out private keys, tokens and passwords.
func Credentials(text []byte) []byte {
	lower := bytes.ToLower(text)
	for _, c := range credentials {
		if slices.ContainsFunc(c.hints, func(hint string) bool { return bytes.Contains(lower, []byte(hint)) }) {
			text = c.pattern.ReplaceAll(text, []byte("${1}"+Mark+"${2}"))
		}
	}
	return text
}

// Arguments gives a copy of a command line without its credentials.
func Arguments(args []string) []string {
	var out []string
	for i, arg := range args {
		if i > 0 && wholeCredentialFlag.MatchString(args[i-1]) && !strings.HasPrefix(arg, "-") {
			arg = Mark
		}
		out = append(out, string(Credentials([]byte(arg))))
	}
	return out
}

// Settings gives a copy of a program's settings without their credentials.
func Settings(s record.Settings) record.Settings {
	s.Args = Arguments(s.Args)
	if len(s.Config) == 0 {
		return s
	}
	text, err := json.Marshal(s.Config)
	s.Config = nil
	// A mark in place of a number is no longer JSON.
	if err != nil || json.Unmarshal(Credentials(text), &s.Config) != nil {
		s.Config = map[string]any{Mark: Mark}
	}
	return s
}

// AllSettings is [Settings] for each of some programs.
func AllSettings(all map[string]record.Settings) map[string]record.Settings {
	out := maps.Clone(all)
	for name, settings := range all {
		out[name] = Settings(settings)
	}
	return out
}

// absolutePath is a path of two or more parts that does not continue a word or a URL.
var absolutePath = regexp.MustCompile(`(^|[\s"'=(\[{,<>;|` + "`" + `]|:|\\[nt]|(?:file|unix)://)(~?(?:/[\pL\pN_.@+%!~-]+){2,})`)

// Paths leaves of each absolute path only its last part. It spares what looks
// like a path but means the same on every machine.
func Paths(text []byte) []byte {
	return absolutePath.ReplaceAllFunc(text, func(match []byte) []byte {
		groups := absolutePath.FindSubmatch(match)
		found := string(groups[2])
		for _, shared := range []string{
			"/api/", "/apis/", "/openapi/", "/metadata/", "/spec/", "/status/", "/dev/", "/proc/", "/sys/",
			"/var/lib/kubelet/", "/var/log/pods/", "/var/run/secrets/", "/var/run/cdi/",
		} {
			if strings.HasPrefix(found+"/", shared) {
				return match
			}
		}
		if dir := path.Dir(found); dir == "/home" || dir == "/Users" {
			return slices.Concat(groups[1], []byte("..."))
		}
		return slices.Concat(groups[1], []byte(".../"+path.Base(found)))
	})
}

// Artifacts gives a copy with clean applied to everything that came from a cluster or a subject.
func Artifacts(a *record.Artifacts, clean func([]byte) []byte) *record.Artifacts {
	out := &record.Artifacts{Name: a.Name, Timeline: slices.Clone(a.Timeline), Objects: clean(a.Objects), Log: clean(a.Log), Configuration: clean(a.Configuration)}
	for i := range out.Timeline {
		e := &out.Timeline[i]
		e.Text = string(clean([]byte(e.Text)))
		// A body may be YAML, or no longer JSON now: the event still counts without it.
		e.Object = clean(e.Object)
		if e.Resource == "secrets" || e.Subresource == "token" || !json.Valid(e.Object) {
			e.Object = nil
		}
	}
	return out
}
