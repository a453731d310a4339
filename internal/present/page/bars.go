package page

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars is a chart of horizontal bars, with a group of bars for each label.
// They start at 0, or at 1 on a logarithmic axis, which is for ratios.
type Bars struct {
	Title   string
	Axis    Axis
	Labels  []string // from the top down
	Series  []Series
	Stacked bool    // a group's bars lie end to end; for a linear axis
	Width   float64 // in points; 0 for the width that suits a page
}

// A Series has a value for each label, or NaN where it has none.
type Series struct {
	Name   string
	Values []float64
}

// A bar is one rectangle. Its lane is its place within its group.
type bar struct {
	group, lane, series int
	from, to            float64
}

// Draw draws the chart.
func (b Bars) Draw() Chart {
	bars := barsPlotter{Bars: b, lanes: 1}
	ends := []float64{b.origin()}
	ticks := make(plot.ConstantTicks, len(b.Labels))
	for group, name := range b.Labels {
		ticks[group] = plot.Tick{Value: -float64(group), Label: label(name, 34) + " "}
		for _, bar := range b.group(group) {
			bars.all, bars.lanes, ends = append(bars.all, bar), max(bars.lanes, bar.lane+1), append(ends, bar.to)
		}
	}
	var names []string
	for _, s := range b.Series {
		names = append(names, s.Name)
	}

	p, grid := newPlot()
	p.Add(bars)
	b.Axis.fit(&p.X, ends)
	grid.Horizontal.Color = nil
	p.Y.Min, p.Y.Max = 0.5-float64(max(len(b.Labels), 1)), 0.5
	p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Tick.Label.Color = ticks, 0, ink
	height := len(b.Labels)*(bars.lanes*laneHeight+5) + 2*lineHeight + margin
	return render(p, b.Title, names, vg.Length(b.Width), vg.Length(height))
}

const (
	laneHeight = 11
	captionGap = 4
)

func (b Bars) origin() float64 {
	if b.Axis.Log {
		return 1
	}
	return 0
}

// group returns the bars of one label.
func (b Bars) group(group int) []bar {
	var bars []bar
	total := 0.0
	for i, s := range b.Series {
		if group >= len(s.Values) || !b.Axis.shows(s.Values[group]) {
			continue
		}
		v := s.Values[group]
		if b.Stacked && !b.Axis.Log {
			bars = append(bars, bar{group, 0, i, total, total + v})
			total += v
		} else {
			bars = append(bars, bar{group, len(bars), i, b.origin(), v})
		}
	}
	return bars
}

type barsPlotter struct {
	Bars
	all   []bar
	lanes int
}

// caption returns the text after the i-th bar. A stack has only its total.
func (b barsPlotter) caption(i int) string {
	if b.Stacked && i+1 < len(b.all) && b.all[i+1].group == b.all[i].group {
		return ""
	}
	return b.Axis.format(b.all[i].to)
}

func (b barsPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	style := textStyle(soft, fontSize-1)
	style.YAlign = draw.YCenter
	for i, bar := range b.all {
		y := toY(-float64(bar.group)) + vg.Length(b.lanes-1-2*bar.lane)*laneHeight/2
		from, to := toX(bar.from), toX(bar.to)
		c.FillPolygon(seriesColor(bar.series), box(from, y-laneHeight/2, to, y+laneHeight/2))
		c.FillText(style, vg.Point{X: max(from, to) + captionGap, Y: y}, b.caption(i))
	}
}

// GlyphBoxes makes the plot leave room for the captions.
func (b barsPlotter) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	var boxes []plot.GlyphBox
	for i, bar := range b.all {
		room := vg.Rectangle{Max: vg.Point{X: textStyle(soft, fontSize).Width(b.caption(i)) + captionGap}}
		boxes = append(boxes, plot.GlyphBox{X: p.X.Norm(max(bar.from, bar.to)), Y: 0.5, Rectangle: room})
	}
	return boxes
}
