package dump

import "bytes"

// piece is text from a file, from which stretches may have been cut out.
type piece struct {
	text []byte
	// marks say at which line of the file each remaining stretch starts.
	marks []mark
}

type mark struct{ offset, line int }

func pieceAt(line int) piece { return piece{marks: []mark{{0, line}}} }

func (p *piece) firstLine() int { return p.marks[0].line }

// lineOf returns the line of the piece, from 1, that an offset is on.
func (p *piece) lineOf(offset int) int {
	return 1 + bytes.Count(p.text[:min(max(offset, 0), len(p.text))], []byte("\n"))
}

// cut drops the text from an offset on. What is appended next is at that line of the file.
func (p *piece) cut(offset, line int) {
	p.text = p.text[:offset]
	p.marks = append(p.marks[:1], mark{offset, line})
}

// lineNumbers returns a function from a line of the piece to its line in the file.
func (p *piece) lineNumbers() func(int) int {
	first, last := p.marks[0], p.marks[len(p.marks)-1]
	before := p.lineOf(last.offset) - 1
	return func(line int) int {
		if line <= before {
			return first.line + line - 1
		}
		return last.line + max(line-before-1, 0)
	}
}
