package dump

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// batchSize is how much of a List's text is gathered before it is parsed.
// Smaller documents are parsed whole.
const batchSize = 1 << 20

// yamlText is the part of a document that has been read but not yet parsed.
type yamlText struct {
	piece
	// Between itemsStart and the end of the text are only items, indented by
	// itemsIndent. Outside a list of items, itemsStart is -1.
	itemsStart, itemsIndent int
}

// yaml reads one document, which starts on the next line.
func (r *reader) yaml() error {
	doc := r.document()
	text := yamlText{piece: piece{marks: []mark{{0, r.line}}}, itemsStart: -1}
	first, _ := r.peekLine()
	margin, opening := indentation(first)
	firstKey := string(opening[:bytes.IndexByte(opening, ':')+1])
	afterBlank, afterItemsKey := false, opening[0] == '-'

	for {
		ahead, err := r.peekLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		width, rest := indentation(ahead)
		content := len(rest) > 0 && rest[0] != '#'
		if content && len(text.text) > 0 && (width < margin || width == margin && endsDocument(rest, firstKey, afterBlank)) {
			break
		}
		if afterBlank = len(rest) == 0; content {
			dash := rest[0] == '-' && (len(rest) == 1 || rest[1] == ' ' || rest[1] == '\r')
			switch {
			case afterItemsKey && dash:
				text.itemsStart, text.itemsIndent = len(text.text), width
			case text.itemsStart < 0 || width > text.itemsIndent:
			case !dash:
				text.itemsStart = -1
			case len(text.text)-text.itemsStart > batchSize:
				if err := r.cutItems(&text, doc); err != nil {
					return err
				}
			}
			// Cutting has not read on, so the peeked line is still in the buffer.
			afterItemsKey = width == margin && string(bytes.TrimSpace(rest)) == "items:"
		}

		line, err := r.readLine()
		if err != nil {
			return err
		}
		if text.add(line, margin); len(text.text) > maxObject {
			return r.problem(r.line-1, "an object is larger than the limit of %d MiB", maxObject>>20)
		}
	}
	return r.parseDocument(&text.piece, doc)
}

// endsDocument says whether a line at the margin belongs to whatever comes
// next. Anything doubtful stays, so that the parser reports it as damage.
func endsDocument(line []byte, firstKey string, afterBlank bool) bool {
	if isKey.Match(line) {
		// The output of several commands, appended to one file, has no separator.
		return firstKey == "apiVersion:" && bytes.HasPrefix(line, []byte(firstKey)) || isKubectlError.Match(line) ||
			afterBlank && line[0] >= 'A' && line[0] <= 'Z'
	}
	return afterBlank || isBoundary.Match(line) || isPrompt.Match(line) || isKubectlError.Match(line)
}

func (t *yamlText) add(line []byte, margin int) {
	width, rest := indentation(line)
	indent := line[:len(line)-len(rest)]
	if width == len(indent) {
		t.text = append(t.text, indent[min(margin, width):]...) // a tab beyond the margin is the parser's to refuse
	} else {
		t.text = append(t.text, strings.Repeat(" ", max(width-margin, 0))...)
	}
	t.text = append(append(t.text, rest...), '\n')
}

// cutItems parses the items that have gathered, and drops their text.
func (r *reader) cutItems(t *yamlText, doc *document) error {
	batch := piece{text: t.text[t.itemsStart:], marks: []mark{{0, t.lineAt(t.itemsStart)}}}
	root, err := r.parse(&batch)
	if err != nil {
		return err
	}
	if head, err := r.parse(&piece{text: t.text[:t.itemsStart], marks: t.marks[:1]}); err == nil && head != nil {
		if data, err := toJSON(head); err == nil {
			doc.expect(data)
		}
	}
	if err := r.items(&batch, root, doc); err != nil {
		return err
	}
	t.text, t.marks = t.text[:t.itemsStart], append(t.marks[:1], mark{t.itemsStart, r.line})
	return nil
}

func (r *reader) parseDocument(p *piece, doc *document) error {
	root, err := r.parse(p)
	if err != nil || root == nil {
		return err
	}
	items := root
	if root.Kind == yaml.MappingNode {
		items = nil
		for i := 0; i < len(root.Content); i += 2 {
			if value := root.Content[i+1]; root.Content[i].Value == "items" && value.Kind == yaml.SequenceNode {
				items, root.Content[i+1] = value, &yaml.Node{Kind: yaml.SequenceNode}
			}
		}
	} else {
		root = &yaml.Node{Kind: yaml.SequenceNode}
	}
	outer, err := r.convert(p, root)
	if err != nil {
		return err
	}
	if items != nil {
		doc.expect(outer)
		if err := r.items(p, items, doc); err != nil {
			return err
		}
	}
	return doc.end(outer, p.marks[0].line)
}

func (r *reader) items(p *piece, list *yaml.Node, doc *document) error {
	expanded, lines := 0, p.lineNumbers()
	for _, node := range list.Content {
		data, err := r.convert(p, node)
		if err != nil {
			return err
		}
		// Items may be aliases of one another, so they share one budget too.
		if expanded += len(data); expanded > 2*maxObject {
			return r.problem(lines(node.Line), "%v", errExpansion)
		}
		if err := doc.item(data, lines(node.Line)); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) convert(p *piece, node *yaml.Node) ([]byte, error) {
	data, err := toJSON(node)
	if bad, ok := errors.AsType[*nodeError](err); ok {
		return nil, r.problem(p.lineNumbers()(bad.line), "%v", bad.err)
	}
	return data, err
}

var (
	yamlLine    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	yamlControl = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]`)
)

// parse returns the root of a piece's one document, or nil if it is empty.
func (r *reader) parse(p *piece) (*yaml.Node, error) {
	var doc yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(p.text, []byte("\ufffd"))))
	err := decoder.Decode(&doc)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err == nil {
		// The parser stops, content, at a line that is indented less than the first.
		if err = decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
			return doc.Content[0], nil
		} else if err == nil {
			err = errors.New("yaml: a second document starts where none can")
		}
	}
	line, reason := p.marks[0].line, err.Error()
	if m := yamlLine.FindStringSubmatch(reason); m != nil {
		reason = reason[len(m[0]):]
		if n, err := strconv.Atoi(m[1]); err == nil {
			line = p.lineNumbers()(n)
		} else if at := yamlControl.FindIndex(p.text); at != nil {
			line = p.lineAt(at[0])
		}
	}
	return nil, r.problem(line, "the YAML is damaged here or just below: %s", reason)
}

// lineNumbers returns a function from a line of the piece to its line in the file.
func (p *piece) lineNumbers() func(int) int {
	last := p.marks[len(p.marks)-1]
	before := bytes.Count(p.text[:last.offset], []byte("\n"))
	return func(line int) int {
		if line <= before {
			return p.marks[0].line + line - 1
		}
		return last.line + max(line-before-1, 0)
	}
}
