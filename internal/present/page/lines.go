package page

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lines is a chart of curves.
type Lines struct {
	Title  string
	X, Y   Axis
	Curves []Curve
	Marks  []Mark
	Dots   bool // mark each point
}

// A Curve is a line through points, in their order.
type Curve struct {
	Name   string
	Points []Point

	// Low and High, if given, bound a shaded band in the curve's colour: a
	// spread, or one layer of a stack.
	Low, High []Point
}

// A Point is a position on a chart.
type Point struct{ X, Y float64 }

// A Mark is a labelled vertical line. One beside the curves is left out.
type Mark struct {
	X     float64
	Label string
}

// Draw draws the chart.
func (l Lines) Draw() Chart {
	var names []string
	var xs, ys []float64
	for _, curve := range l.Curves {
		names = append(names, curve.Name)
		for _, point := range l.shown(slices.Concat(curve.Points, curve.Low, curve.High)) {
			xs, ys = append(xs, point.X), append(ys, point.Y)
		}
	}
	p, _ := newPlot()
	p.Add(linesPlotter{l})
	l.X.fit(&p.X, xs)
	l.Y.fit(&p.Y, ys)
	return render(p, l.Title, names, defaultWidth, 220)
}

func (l Lines) shown(points []Point) []Point {
	return slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return !l.X.shows(p.X) || !l.Y.shows(p.Y) })
}

type linesPlotter struct{ Lines }

func (l linesPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	place := func(points []Point) []vg.Point {
		var placed []vg.Point
		for _, point := range l.shown(points) {
			placed = append(placed, vg.Point{X: toX(point.X), Y: toY(point.Y)})
		}
		return placed
	}
	for _, mark := range l.Marks {
		if p.X.Min <= mark.X && mark.X <= p.X.Max {
			drawMark(c, toX(mark.X), mark.Label)
		}
	}
	for i, curve := range l.Curves {
		shade, back := seriesColor(i), place(curve.High)
		shade.A = 0x50
		slices.Reverse(back)
		c.FillPolygon(shade, append(place(curve.Low), back...))
	}
	for i, curve := range l.Curves {
		points := place(curve.Points)
		c.StrokeLines(draw.LineStyle{Color: seriesColor(i), Width: 1.6}, points)
		if l.Dots || len(points) == 1 {
			for _, point := range points {
				c.DrawGlyphNoClip(draw.GlyphStyle{Color: seriesColor(i), Radius: 2.4, Shape: draw.CircleGlyph{}}, point)
			}
		}
	}
}

// GlyphBoxes makes the plot leave room above itself for the marks' labels.
func (l linesPlotter) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	if len(l.Marks) == 0 {
		return nil
	}
	return []plot.GlyphBox{{X: 0.5, Y: 1, Rectangle: vg.Rectangle{Max: vg.Point{X: 1, Y: lineHeight}}}}
}

func drawMark(c draw.Canvas, x vg.Length, name string) {
	c.StrokeLine2(draw.LineStyle{Color: soft, Width: 0.7, Dashes: []vg.Length{3, 3}}, x, c.Min.Y, x, c.Max.Y+3)
	style := textStyle(soft, fontSize-1)
	style.XAlign = draw.XCenter
	c.FillText(style, vg.Point{X: x, Y: c.Max.Y + 4}, label(name, 24))
}
