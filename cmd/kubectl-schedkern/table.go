package main

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// A printer writes lines and tables in kubectl's style.
type printer struct{ *tabwriter.Writer }

func newPrinter(w io.Writer) printer { return printer{tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)} }

// row writes one line. The cells of adjacent rows are aligned.
func (p printer) row(cells ...string) {
	for i := range cells {
		cells[i] = printable(cells[i])
	}
	fmt.Fprintln(p, strings.Join(cells, "\t"))
}

func (p printer) linef(format string, args ...any) { p.row(fmt.Sprintf(format, args...)) }

// table begins a table, after an empty line.
func (p printer) table(titles ...string) {
	p.row()
	p.row(titles...)
}

// printable keeps a name from ending a cell or steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}

func rounded(x float64, places int) float64 {
	return math.Round(x*math.Pow10(places)) / math.Pow10(places)
}

// number writes up to two decimals.
func number(x float64) string { return strconv.FormatFloat(rounded(x, 2), 'f', -1, 64) }

func percent(part float64) string { return fmt.Sprintf("%.1f%%", 100*part) }
