package trace

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A layout names the columns of one kind of list.
type layout struct {
	name         string
	numbers      []string
	text         string
	textOptional bool
	maxRows      int
	maxRowsName  string
}

func (l layout) all() []string { return slices.Concat([]string{l.name}, l.numbers, []string{l.text}) }

func (l layout) required() []string {
	all := l.all()
	if l.textOptional {
		return all[:len(all)-1]
	}
	return all
}

// A header is the line that names the columns.
type header struct {
	line, offset int // where it starts: from 1, and in bytes
	separator    rune
	titles       []string // as [columnName] gives them
	missing      []string
}

// maxTitleLines is how far down a header is looked for.
const maxTitleLines = 100

// findHeader returns the first line, with its separator, that names all required columns.
func findHeader(file, text string, l layout) (header, error) {
	required := l.required()
	best := header{line: 1, missing: required}
	number, offset := 0, 0
	for line := range strings.Lines(text) {
		if number++; number > maxTitleLines || len(best.missing) == 0 {
			break
		}
		for _, separator := range ",;\t" {
			h := header{line: number, offset: offset, separator: separator}
			cells, _ := newReader(line, separator).Read()
			for _, cell := range cells {
				h.titles = append(h.titles, columnName(cell))
			}
			h.missing = slices.DeleteFunc(slices.Clone(required), func(name string) bool { return slices.Contains(h.titles, name) })
			if len(h.missing) < len(best.missing) {
				best = h
			}
		}
		offset += len(line)
	}
	switch {
	case len(best.missing) == len(required):
		return best, fmt.Errorf("%s:1: no header: want CSV text with the columns %s", file, strings.Join(required, ", "))
	case len(best.missing) > 0:
		return best, fmt.Errorf("%s:%d: the header has no column %s", file, best.line, strings.Join(best.missing, ", "))
	}
	return best, best.checkTitles(file, l)
}

func (h header) checkTitles(file string, l layout) error {
	for i, title := range h.titles {
		if slices.Contains(l.all(), title) && slices.Index(h.titles, title) < i {
			return fmt.Errorf("%s:%d: column %d (%s): the header names it twice", file, h.line, i+1, title)
		}
		// Nothing else would show that the optional column is misspelt.
		if l.textOptional && !slices.Contains(h.titles, l.text) && (nearly(title, l.text) || aboutModels.MatchString(title)) {
			return fmt.Errorf("%s:%d: column %d (%s): is it %s? Rename it either way", file, h.line, i+1, title, l.text)
		}
	}
	return nil
}

var aboutModels = regexp.MustCompile(`^gpu_?(?:spec|model|type)|^(?:spec|model)s?$`)

// nearly reports whether two names differ in at most two neighbouring letters.
func nearly(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 2
}

// columnName reads "GPU Spec" as gpu_spec. A header may also be a comment line.
func columnName(title string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool {
		return strings.ContainsRune(" \t\u00a0\ufeff_-#", r)
	}), "_")
}

// padding matches, for each separator, the blanks outside a quoted cell, which
// the CSV reader refuses.
var padding = map[rune]*regexp.Regexp{
	',':  regexp.MustCompile(`(?m)(")[ \t]+(,|$)`),
	';':  regexp.MustCompile(`(?m)(")[ \t]+(;|$)`),
	'\t': regexp.MustCompile(`(?m)(") +(\t|$)|(^|\t) +(")`),
}

func newReader(text string, separator rune) *csv.Reader {
	if strings.Contains(text, `"`) {
		// Matches cannot overlap, so one separator between two padded cells takes two passes.
		for range 2 {
			text = padding[separator].ReplaceAllString(text, "$1$2$3$4")
		}
	}
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.TrimLeadingSpace = separator != '\t' // which it would take for a space
	r.ReuseRecord = true
	return r
}
