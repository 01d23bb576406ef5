package dump

import (
	"bytes"
	"regexp"
	"strings"
)

// cause is why a paste is refused, and how to get a clean copy. Such text is
// never repaired: a guess could join the halves of two objects.
type cause string

const (
	anyGetCommand = "kubectl get KIND -A -o yaml (`unwedge explain RULE` names the kinds)"
	cleanCopy     = "kubectl get KIND NAME -o yaml > dump.yaml"

	causeTable       cause = "this is a table, which leaves out what the rules need. Use: " + anyGetCommand
	causeColour      cause = "the text has a terminal's colour codes, as from `jq -C`. Save it without colour: jq -M, or " + cleanCopy
	causeQuoted      cause = "the text is quoted with `>`, as in a reply. Remove the quoting, or get a clean copy: " + cleanCopy
	causeBorders     cause = "the text has k9s's borders around it. In k9s, press c to copy it or ctrl-s to save it, or use: " + cleanCopy
	causeElided      cause = "part of the object was left out, with `...` in its place. Get a whole copy: " + cleanCopy
	causeRedacted    cause = "a value was redacted with `***`, which is not valid there. Put the value in quotes, or get a clean copy: " + cleanCopy
	causeIndentation cause = "the indentation was lost, as when YAML is pasted outside a code block. Get a clean copy: " + cleanCopy
	causeNoBreak     cause = "a no-break space follows a key, as in text copied from a web page. Get a clean copy: " + cleanCopy
	causePrefix      cause = "this looks like part of an object, but other text stands before it, such as line numbers or a log's prefix. " +
		"Get a clean copy: " + cleanCopy
)

var (
	isDescribe    = regexp.MustCompile(`^((Name|Namespace|API Version|Kind):[ \t]+\S+\s*$|(Status|Spec|Metadata):(\s*$|  ))`)
	describedKind = regexp.MustCompile(`(?m)^\s*Kind: +(\w+)\s*\n\s*Metadata:`)
	isTable       = regexp.MustCompile(`^(NAMESPACE\s+)?(NAME|LAST SEEN)(\s+[A-Z][A-Z()/%_ -]*)+\s*$`)

	colourCode  = regexp.MustCompile(`\x1b\[[\d;?]*[A-Za-z]`)
	hasBorder   = regexp.MustCompile(`^\s*[│┃║┌└╭╰╔╚]|\s[│┃║]\s*$`)
	isQuoted    = regexp.MustCompile(`^(> ?)+\s*(- +)?"?[a-z]\w*"?:(\s|$)`)
	namesAField = regexp.MustCompile(`apiVersion\\?["']?:|metadata\\?["']?:\s*(\{|$)`)
	// A line, a value or an item that is only dots, bare or in brackets, or a word such as <snip>.
	hasElision = regexp.MustCompile(`(^\s*|:\s+|-\s+|[,{\[]\s*)([\[({<]?\s*(\.{3,}|…)|[\[<](snip|truncated|omitted))`)
	hasStars   = regexp.MustCompile(`(^\s*|:\s+|-\s+)\*{2,}`)
	// startsMetadata is the first line of an object's metadata, which is always indented below `metadata:`.
	startsMetadata = regexp.MustCompile(`^(annotations|creationTimestamp|deletionTimestamp|finalizers|generateName|generation|labels|name|namespace):`)
)

// causeOutside says what a line outside any document is a sign of, or "".
func causeOutside(line []byte) cause {
	switch {
	case colourCode.Match(line):
		return causeColour
	case bytes.ContainsAny(line, "│┃║┌└╭╰╔╚") && hasBorder.Match(line):
		return causeBorders
	case isQuoted.Match(line):
		return causeQuoted
	case isTable.Match(line):
		return causeTable
	case bytes.Contains(line, []byte("apiVersion:\u00a0")):
		return causeNoBreak
	case bytes.ContainsRune(line, ':') && namesAField.Match(line):
		return causePrefix
	}
	return ""
}

// causeInside says what a line of a document that did not parse is a sign of, or "".
func causeInside(line []byte) cause {
	switch {
	case colourCode.Match(line):
		return causeColour
	case hasBorder.Match(line):
		return causeBorders
	case hasElision.Match(line):
		return causeElided
	case hasStars.Match(line):
		return causeRedacted
	case bytes.Contains(line, []byte(":\u00a0")):
		return causeNoBreak
	}
	return ""
}

// searchLines is how far below a parser's error its cause may be: YAML's
// parser often names the line where the enclosing mapping starts.
const searchLines = 200

// damage returns the problem of a piece that did not parse: a known cause near
// the line of the piece that the parser blames, or else the parser's words.
func (r *reader) damage(p *piece, blamed int, words string) error {
	number, inFile := 0, p.lineNumbers()
	for line := range bytes.Lines(p.text) {
		number++
		if number < blamed-1 {
			continue
		}
		if number > blamed+searchLines {
			break
		}
		if why := causeInside(line[:min(len(line), longestProse)]); why != "" {
			return r.problem(inFile(number), "%s", why)
		}
	}
	return r.problem(inFile(blamed), "%s", words)
}

// getCommand says how to get what is being described, as far as that shows.
func (r *reader) getCommand() string {
	ahead, _ := r.in.Peek(r.in.Size())
	switch kind := describedKind.FindSubmatch(ahead); {
	case kind != nil:
		return "kubectl get " + strings.ToLower(string(kind[1])) + " -A -o yaml"
	case bytes.Contains(ahead, []byte("Admission Checks:")):
		return "kubectl get workloads,localqueues,clusterqueues -A -o yaml"
	case bytes.Contains(ahead, []byte("QoS Class:")) || bytes.Contains(ahead, []byte("Pod was rejected")):
		return "kubectl get pods,replicasets -A -o yaml"
	}
	return anyGetCommand
}

func notText(start []byte) string {
	if bytes.HasPrefix(start, []byte("PK\x03\x04")) {
		return "this is not text but a zip archive, which is read only as a file of its own. Pass its name to -f"
	}
	return "this is not text. Of archives, only .tar, .tar.gz and .zip are read, and not one inside another"
}
