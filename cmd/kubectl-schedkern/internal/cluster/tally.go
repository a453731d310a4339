package cluster

import (
	"fmt"
	"strings"
)

// A Tally gathers one warning for all the objects that it applies to. The zero
// Tally is empty.
type Tally struct {
	order []remark
	names map[remark][]string
}

type remark struct{ text, noun string }

// Add notes that text is true of an object, such as the "pod" of that name.
func (t *Tally) Add(text, noun, name string) {
	r := remark{text, noun}
	if t.names == nil {
		t.names = map[remark][]string{}
	}
	if t.names[r] == nil {
		t.order = append(t.order, r)
	}
	t.names[r] = append(t.names[r], name)
}

// Lines returns a line for each text, as in "2 pods (a/x, a/y): text".
func (t *Tally) Lines() (lines []string) {
	for _, r := range t.order {
		lines = append(lines, fmt.Sprintf("%s (%s): %s", Count(len(t.names[r]), r.noun), Some(t.names[r]), r.text))
	}
	return lines
}

// Count returns a number with its noun, as in "1 pod" and "2 pods".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Some lists the first few names.
func Some(names []string) string {
	const few = 3
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}
