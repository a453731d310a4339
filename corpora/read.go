package corpora

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/schedkern/schedkern/internal/files/textfile"
	"github.com/schedkern/schedkern/internal/memory"
)

// A Line is a case and the place that it was read from.
type Line struct {
	Case
	File   string
	Number int // from 1
}

// Wrap prefixes an error with the line's file and number.
func (l Line) Wrap(err error) error { return fmt.Errorf("%s:%d: %w", l.File, l.Number, err) }

// Read yields each case of r as soon as its line has arrived. It ends after the
// first error, which names file, line and cause, or the form that r has instead,
// such as gzip, CSV or a kubectl dump.
//
// It accepts blank lines, CRLF, a missing last line end, a byte order mark, and
// UTF-16 that begins with one.
func Read(file string, r io.Reader) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		lines := bufio.NewScanner(textfile.NewReader(r))
		lines.Buffer(nil, MaxLine+len("\r\n"))
		var split splitter
		lines.Split(split.line)
		line := Line{File: file, Number: 1}
		for ; lines.Scan(); line.Number++ {
			// Joining files leaves their byte order marks at the start of lines.
			text := bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))
			if len(bytes.TrimSpace(text)) == 0 {
				continue
			}
			var err error
			if len(text) > MaxLine {
				err = errLongLine
			} else {
				line.Case, err = Parse(text)
			}
			if err != nil {
				yield(Line{}, line.Wrap(cmp.Or(otherForm(split.ahead), err)))
				return
			}
			if !yield(line, nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Line{}, line.Wrap(cmp.Or(otherForm(split.ahead), errLongLine)))
		} else if err != nil {
			yield(Line{}, line.Wrap(err))
		}
	}
}

// A splitter is [bufio.ScanLines] that remembers how far it has looked, so
// that a long line that arrives in small reads takes linear time.
type splitter struct {
	searched int
	checked  int    // the length of the longest line for which there was room
	ahead    []byte // the latest line, and what has arrived after it
}

func (s *splitter) line(data []byte, atEOF bool) (int, []byte, error) {
	if s.ahead = data; !atEOF && bytes.IndexByte(data[s.searched:], '\n') < 0 {
		s.searched = len(data)
		return 0, nil, s.checkRoom(len(data))
	}
	s.searched = 0
	return bufio.ScanLines(data, atEOF)
}

// checkRoom looks, after each further MiB, whether a line can be held and parsed.
func (s *splitter) checkRoom(length int) error {
	const copies = 6 // the buffer as it doubles, and the parts of the case
	if length < s.checked+1<<20 {
		return nil
	}
	s.checked = length
	return memory.Check(copies * int64(length))
}
