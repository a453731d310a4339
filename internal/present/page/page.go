// Package page makes self-contained HTML pages of tables and charts.
//
// A [Page] is plain data, and every string in it is text: none is ever read as
// markup. The page has no script and loads nothing. [Lines] and [Bars] draw a
// [Chart], which goes on a page or into an SVG file of its own.
package page

import (
	_ "embed"
	"html/template"
	"io"
	"sync"
)

// A Page is a titled list of sections.
type Page struct {
	Title      string
	Lead       string // a sentence or two under the title
	Highlights []Highlight
	Sections   []Section
	Footer     string
}

// A Highlight is one large figure at the top of a page.
type Highlight struct{ Value, Label string }

// A Section shows its parts in the order of its fields.
type Section struct {
	Title    string
	Text     string
	Warnings []string
	Facts    []Fact
	Charts   []Chart // side by side where there is room
	Tables   []Table
	Beside   bool // on a wide screen, its one chart stands beside its one narrow table
}

// A Fact is a term and its value.
type Fact struct{ Term, Text string }

// A Table scrolls sideways where the screen is too narrow for it.
type Table struct {
	Caption string
	Columns []Column
	Rows    [][]Cell // each at most as long as Columns
}

// A Column is a table's heading for one column.
type Column struct {
	Title   string
	Numeric bool // aligned to the right
}

// A Cell is one entry of a table.
type Cell struct {
	Text string
	Tone Tone
}

// A Tone colours a cell.
type Tone string

// The tones. The zero Tone is plain text.
const (
	Good  Tone = "good"
	Bad   Tone = "bad"
	Warn  Tone = "warn"
	Muted Tone = "muted"
)

// Cells returns a row of plain cells.
func Cells(texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i].Text = text
	}
	return cells
}

//go:embed page.html
var source string

var frame = sync.OnceValue(func() *template.Template {
	// A chart's markup comes only from this package, which escapes its text.
	inline := func(c Chart) template.HTML { return template.HTML(c.svg) }
	return template.Must(template.New("page").Funcs(template.FuncMap{"inline": inline}).Parse(source))
})

// Write writes the page as one HTML document.
func (p *Page) Write(w io.Writer) error { return frame().Execute(w, p) }
