package page

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
)

// An Axis says how to show one dimension. Values that it cannot show are left
// out of the chart: NaN, the astronomically large, and on a logarithmic axis
// those that are not positive.
type Axis struct {
	Label  string
	Log    bool
	Format func(float64) string // for ticks and values; by default four digits
	Reach  float64              // if not 0, a value that the axis spans whatever the data
}

func (a Axis) shows(v float64) bool {
	const extreme = 1e30
	return math.Abs(v) < extreme && (!a.Log || v > 1/extreme)
}

func (a Axis) format(v float64) string {
	if a.Format != nil {
		return label(a.Format(v), 16)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64)
	return strconv.FormatFloat(rounded, 'g', 9, 64)
}

// fit sets target to span values, all of which a shows.
func (a Axis) fit(target *plot.Axis, values []float64) {
	if a.Reach != 0 && a.shows(a.Reach) {
		values = append(values, a.Reach)
	}
	low, high := 1.0, 1.0
	if len(values) > 0 {
		low, high = slices.Min(values), slices.Max(values)
	}
	switch flat := high-low <= 1e-9*math.Abs(high)+1e-30; {
	case flat && a.Log:
		low, high = low/2, high*2
	case flat:
		high += max(1, math.Abs(high))
	}
	target.Min, target.Max = low, high
	target.Label.Text = label(a.Label, 64)
	target.Tick.Marker = plot.TickerFunc(a.ticks)
	if a.Log {
		target.Scale = plot.LogScale{}
	}
}

// ticks returns round values between low and high.
func (a Axis) ticks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	add := func(v float64) { ticks = append(ticks, plot.Tick{Value: v, Label: a.format(v)}) }
	if a.Log && high/low >= 10 {
		first, last := int(math.Ceil(math.Log10(low)-1e-9)), int(math.Floor(math.Log10(high)+1e-9))
		for exponent := first; exponent <= last; exponent += 1 + (last-first)/9 {
			add(math.Pow10(exponent))
		}
		return ticks
	}
	step := roundStep((high - low) / 6)
	for i := math.Ceil(low / step); i*step <= high; i++ {
		add(i*step + 0) // adding zero turns -0 into 0
	}
	return ticks
}

// roundStep returns the least 1, 2 or 5 times a power of ten that reaches step.
func roundStep(step float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(step))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step {
			return factor * power
		}
	}
	return 10 * power
}

// newPlot returns an empty plot in the page's style, and its grid.
func newPlot() (*plot.Plot, *plotter.Grid) {
	p := plot.New()
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Color, axis.Tick.Color = faint, faint
		axis.Padding, axis.Tick.Length, axis.Label.Padding = 0, 3, 4
		for _, style := range []*text.Style{&axis.Label.TextStyle, &axis.Tick.Label} {
			style.Color, style.Font = soft, textStyle(soft, fontSize).Font
		}
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = faint, faint
	grid.Vertical.Width, grid.Horizontal.Width = 0.6, 0.6
	p.Add(grid)
	return p, grid
}
