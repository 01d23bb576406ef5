package dump

import (
	"bytes"
	"errors"
	"io"
)

// batchSize is how much of a List's text is gathered before it is parsed.
// Smaller documents are parsed whole, so that their items may share anchors.
const batchSize = 1 << 20

// blockDocument is the part of a document in YAML's block style that has been
// read but not yet parsed.
type blockDocument struct {
	piece
	// margin is the indentation of the whole document, and firstKey its first key.
	margin   int
	firstKey string
	// Between itemsStart and the end of the text are only items, indented by
	// itemsIndent. Outside a list of items, itemsStart is -1.
	itemsStart, itemsIndent int
	// These describe the line before.
	afterBlank, afterItemsKey, afterMetadataKey bool
	// lastByte ends the last line that had content.
	lastByte byte
}

// yaml reads one document in block style, which starts on the next line.
func (r *reader) yaml() error {
	doc := r.document()
	first, _ := r.peekLine()
	margin, opening := indentation(first)
	d := &blockDocument{
		piece: pieceAt(r.line), margin: margin, firstKey: string(opening[:bytes.IndexByte(opening, ':')+1]),
		itemsStart: -1, afterItemsKey: opening[0] == '-',
	}
	for {
		ahead, err := r.peekLine()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		width, rest := indentation(ahead)
		indent := len(ahead) - len(rest)
		if len(rest) > 0 && rest[0] != '#' {
			if len(d.text) > 0 && (width < margin || width == margin && d.endsAt(rest)) {
				break
			}
			if err := r.follow(d, doc, width, rest); err != nil {
				return err
			}
		}
		d.afterBlank = len(rest) == 0

		line, err := r.readLine()
		if err != nil {
			return err
		}
		d.add(line, width, min(indent, len(line)))
		if len(d.text) > maxObject {
			return r.problem(r.line-1, "an object is larger than the limit of %d MiB", maxObject>>20)
		}
	}
	return r.parseDocument(&d.piece, doc)
}

// follow keeps track of where the items are, given the next line, and parses
// them once a batch has gathered.
func (r *reader) follow(d *blockDocument, doc *document, width int, line []byte) error {
	dash := line[0] == '-' && (len(line) == 1 || line[1] == ' ' || line[1] == '\r')
	switch {
	case d.afterMetadataKey && width == d.margin && startsMetadata.Match(line):
		return r.problem(r.line, "%s", causeIndentation)
	case d.afterItemsKey && dash:
		d.itemsStart, d.itemsIndent = len(d.text), width
	case d.itemsStart < 0 || width > d.itemsIndent:
	case !dash:
		d.itemsStart = -1
	case len(d.text)-d.itemsStart > batchSize:
		if err := r.cutItems(d, doc); err != nil {
			return err
		}
	}
	d.afterItemsKey = width == d.margin && string(bytes.TrimSpace(line)) == "items:"
	d.afterMetadataKey = width == d.margin && string(bytes.TrimSpace(line)) == "metadata:"
	return nil
}

// endsAt says whether a line at the margin belongs to whatever comes next.
// Anything doubtful stays, so that the parser reports it as damage.
func (d *blockDocument) endsAt(line []byte) bool {
	switch {
	case bytes.HasPrefix(line, []byte("- ")):
		return false
	case isKubectlError.Match(line) || isKubectlNothing.Match(line) || isKubectlWarning.Match(line) || isTable.Match(line):
		return true
	case isKey.Match(line):
		// The output of several commands, appended to one file, has no separator.
		return d.firstKey == "apiVersion:" && bytes.HasPrefix(line, []byte(d.firstKey)) || d.afterBlank && line[0] >= 'A' && line[0] <= 'Z'
	case startsBracket.Match(line):
		return bytes.IndexByte([]byte("[,:"), d.lastByte) < 0
	}
	return d.afterBlank || isBoundary.Match(line) || isPrompt.Match(line)
}

// add appends a line without the margin. Its indentation is indent bytes long, and width wide.
func (d *blockDocument) add(line []byte, width, indent int) {
	if width == indent {
		d.text = append(d.text, line[min(d.margin, width):]...) // a tab beyond the margin is the parser's to refuse
	} else {
		width, _ = indentation(line)
		d.text = append(d.text, bytes.Repeat([]byte(" "), max(width-d.margin, 0))...)
		d.text = append(d.text, line[indent:]...)
	}
	d.text = append(d.text, '\n')
	if indent < len(line) {
		d.lastByte = line[len(line)-1]
	}
}

// cutItems parses the items that have gathered, and drops their text.
func (r *reader) cutItems(d *blockDocument, doc *document) error {
	head := pieceAt(d.firstLine())
	head.text = d.text[:d.itemsStart]
	batch := pieceAt(d.lineNumbers()(d.lineOf(d.itemsStart)))
	batch.text = d.text[d.itemsStart:]
	err := r.parseBatch(&head, &batch, doc)
	d.cut(d.itemsStart, r.line)
	return err
}

// parseBatch passes on some of a List's items, given the part of the List before them.
func (r *reader) parseBatch(head, batch *piece, doc *document) error {
	if !doc.isList {
		doc.isList = true
		if list, err := r.convert(head); err == nil {
			doc.expect(list.outer)
		}
	}
	converted, err := r.convert(batch)
	if err != nil {
		return err
	}
	return r.passItems(batch, converted, doc)
}

func (r *reader) parseDocument(p *piece, doc *document) error {
	converted, err := r.convert(p)
	if err != nil || converted.outer == nil {
		return err
	}
	if converted.hasItems {
		doc.expect(converted.outer)
		if err := r.passItems(p, converted, doc); err != nil {
			return err
		}
	}
	return doc.end(p, converted.outer)
}

func (r *reader) passItems(p *piece, converted conversion, doc *document) error {
	inFile := p.lineNumbers()
	for _, item := range converted.items {
		if err := doc.item(p, item.json, inFile(item.line)); err != nil {
			return err
		}
	}
	return nil
}
