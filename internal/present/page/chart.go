package page

import (
	"bytes"
	"cmp"
	"image/color"
	"regexp"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A Chart is a finished drawing.
type Chart struct {
	Title string
	svg   []byte
}

// SVG returns the chart as the content of an SVG file.
func (c Chart) SVG() []byte { return c.svg }

// Sizes in points. A chart of the default width can still be read on a phone.
const (
	defaultWidth = 420
	margin       = 10
	fontSize     = 10
	lineHeight   = 15
)

var (
	ink   = color.NRGBA{0x1c, 0x27, 0x33, 0xff}
	soft  = color.NRGBA{0x5b, 0x68, 0x77, 0xff}
	faint = color.NRGBA{0xe1, 0xe6, 0xec, 0xff}

	// After Okabe and Ito's palette, which colour-blind readers can tell apart.
	palette = []color.NRGBA{
		{0x1f, 0x6f, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xd5, 0x5e, 0x00, 0xff},
		{0xcc, 0x79, 0xa7, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0x6b, 0x72, 0x80, 0xff}, {0x1c, 0x27, 0x33, 0xff},
	}
)

func seriesColor(i int) color.NRGBA { return palette[i%len(palette)] }

func textStyle(c color.Color, size vg.Length) text.Style {
	return text.Style{
		Color:   c,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
	}
}

// label makes s fit a chart: one line of at most limit characters, all of which
// XML allows. It cuts the middle, since names tend to differ at their ends.
func label(s string, limit int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit/2]) + "…" + string(runes[len(runes)-(limit-1)/2:])
}

// A legend is the series' names, laid out in lines above the plot.
type legend struct {
	entries []legendEntry
	lines   int
}

type legendEntry struct {
	name  string
	color color.Color
	x     vg.Length
	line  int
}

func newLegend(names []string, width vg.Length) legend {
	var l legend
	x := width
	for i, name := range names {
		if name == "" {
			continue
		}
		name = label(name, 48)
		needs := textStyle(soft, fontSize).Width(name) + 26
		if x+needs > width {
			x = 0
			l.lines++
		}
		l.entries = append(l.entries, legendEntry{name, seriesColor(i), x, l.lines})
		x += needs
	}
	return l
}

// draw draws the legend with its first line one line below top.
func (l legend) draw(c draw.Canvas, top vg.Length) {
	for _, e := range l.entries {
		x, y := c.Min.X+e.x, top-vg.Length(e.line*lineHeight)
		c.FillPolygon(e.color, box(x, y+1, x+8, y+9))
		c.FillText(textStyle(soft, fontSize), vg.Point{X: x + 12, Y: y}, e.name)
	}
}

func box(x0, y0, x1, y1 vg.Length) []vg.Point {
	return []vg.Point{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}}
}

// render draws p, of the given height, under a title and a legend.
func render(p *plot.Plot, title string, names []string, width, height vg.Length) Chart {
	width = cmp.Or(width, defaultWidth)
	key := newLegend(names, width-2*margin)
	head := vg.Length((key.lines + 1) * lineHeight)
	svg := vgsvg.New(width, height+head+3*margin)
	whole := draw.New(svg)
	whole.FillPolygon(color.White, box(0, 0, whole.Max.X, whole.Max.Y))

	c := draw.Crop(whole, margin, -margin, margin, -margin)
	top := c.Max.Y - 12
	c.FillText(textStyle(ink, 13), vg.Point{X: c.Min.X, Y: top}, label(title, int(width)/6))
	key.draw(c, top-2)
	p.Draw(draw.Crop(c, 0, 0, 0, -head-margin))

	var b bytes.Buffer
	_, _ = svg.WriteTo(&b) // a Buffer takes everything
	return Chart{title, portable(b.Bytes())}
}

var fontFamily = regexp.MustCompile(`(style="[^"<>]*font-family:)Liberation Sans`)

// portable drops the XML prologue, which HTML does not allow, and names fonts
// with the same metrics for readers who lack the one that was measured.
func portable(svg []byte) []byte {
	svg = svg[max(bytes.Index(svg, []byte("<svg")), 0):]
	return fontFamily.ReplaceAll(svg, []byte("${1}Liberation Sans,Arial,Helvetica,sans-serif"))
}
