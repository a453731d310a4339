package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const lineWidth = 88

// An outline is a printed value that has not yet been broken into lines.
type outline struct {
	head   string // all of a leaf, or what stands before the braces
	braces bool
	parts  []*outline
	width  int // of what is within the braces, on one line
	height int // the lines that it takes if nothing is left out
}

func leaf(text string) *outline { return &outline{head: text, height: 1} }

func braced(parts []*outline) *outline {
	o := &outline{braces: true, parts: parts, width: len(", ") * max(len(parts)-1, 0), height: 2}
	for _, part := range parts {
		o.width, o.height = o.width+part.length(), o.height+part.height
	}
	if o.width <= lineWidth {
		o.height = 1
	}
	return o
}

func (o *outline) after(prefix string) *outline {
	o.head = prefix + o.head
	return o
}

func (o *outline) length() int {
	if o.braces {
		return len(o.head) + o.width + len("{}")
	}
	return len(o.head)
}

func more(n int) string { return fmt.Sprintf("... %d more", n) }

// line writes o on one line, and begins no part past the given width.
func (o *outline) line(width int) string {
	var b strings.Builder
	o.writeLine(&b, width)
	return b.String()
}

func (o *outline) writeLine(b *strings.Builder, end int) {
	if b.WriteString(o.head); !o.braces {
		return
	}
	b.WriteByte('{')
	for i, part := range o.parts {
		if i > 0 {
			b.WriteString(", ")
		}
		if b.Len() > end {
			b.WriteString(more(len(o.parts) - i))
			break
		}
		part.writeLine(b, end)
	}
	b.WriteByte('}')
}

// lines writes o in at most the given number of lines.
func (o *outline) lines(most int) string {
	var b strings.Builder
	o.writeLines(&b, "\n", most)
	return b.String()
}

// writeLines returns the number of lines that it used.
func (o *outline) writeLines(b *strings.Builder, newline string, most int) (used int) {
	switch {
	case o.height == 1:
		o.writeLine(b, b.Len()+o.length())
		return 1
	case most < 3 || (most == 3 && len(o.parts) > 1):
		o.writeLine(b, b.Len()+lineWidth)
		return 1
	}
	shown, room := o.parts, most-2
	if len(shown) > room {
		room--
		shown = shown[:room]
	}
	b.WriteString(o.head + "{")
	unused := 0
	for i, share := range shares(shown, room) {
		b.WriteString(newline + "  ")
		n := shown[i].writeLines(b, newline+"  ", share+unused)
		used, unused = used+n, unused+share-n
		b.WriteByte(',')
	}
	if len(shown) < len(o.parts) {
		b.WriteString(newline + "  " + more(len(o.parts)-len(shown)))
		used++
	}
	b.WriteString(newline + "}")
	return used + 2
}

// shares divides lines between parts so that none gets more than it needs, and the rest alike.
func shares(parts []*outline, lines int) []int {
	order := make([]int, len(parts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(parts[i].height, parts[j].height) })
	shares := make([]int, len(parts))
	for done, i := range order {
		shares[i] = min(parts[i].height, lines/(len(parts)-done))
		lines -= shares[i]
	}
	return shares
}
