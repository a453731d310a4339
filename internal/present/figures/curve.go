package figures

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/schedkern/schedkern/hwprofile"
)

// A Curve holds the times of one kernel at growing sizes.
type Curve struct {
	Name    string  `json:"name"`
	Unit    string  `json:"unit"`    // what N counts
	Promise string  `json:"promise"` // the growth of the algorithm
	Time    *Fit    `json:"time,omitzero"`
	Memory  *Fit    `json:"memory,omitzero"`
	Points  []Point `json:"points"` // by size
}

// A Point is one size of a curve.
type Point struct {
	N       int             `json:"n"`
	Data    hwprofile.Bytes `json:"data_bytes"` // that the fast version keeps alive
	Timings Timings         `json:"timings"`
}

// A Fit describes how the fast version grows.
type Fit struct {
	Exponent float64 `json:"exponent"` // of the power of n that fits best
	Growth   string  `json:"growth"`   // the law that fits best
}

// fitFrom is the size from which fixed costs no longer hide the growth.
const fitFrom = 1000

var laws = []struct {
	name string
	at   func(n float64) float64
}{
	{"1", func(float64) float64 { return 1 }},
	{"log n", math.Log},
	{"n", func(n float64) float64 { return n }},
	{"n log n", func(n float64) float64 { return n * math.Log(n) }},
	{"n^1.5", func(n float64) float64 { return n * math.Sqrt(n) }},
	{"n^2", func(n float64) float64 { return n * n }},
}

func (c *Curve) pointAt(n int) *Point {
	i, found := slices.BinarySearchFunc(c.Points, n, func(p Point, n int) int { return cmp.Compare(p.N, n) })
	if !found {
		c.Points = slices.Insert(c.Points, i, Point{N: n})
	}
	return &c.Points[i]
}

func (c *Curve) fit() {
	c.Time = c.fitOf(func(p Point) float64 { return p.Timings.Of(Fast).Ns })
	c.Memory = c.fitOf(func(p Point) float64 { return float64(p.Data) })
}

// fitOf fits by least squares on logarithms, so that each size weighs the same.
// It returns nil for fewer than three large sizes.
func (c *Curve) fitOf(value func(Point) float64) *Fit {
	var logSizes, logValues []float64
	for _, p := range c.Points {
		if v := value(p); p.N >= fitFrom && v > 0 {
			logSizes, logValues = append(logSizes, math.Log(float64(p.N))), append(logValues, math.Log(v))
		}
	}
	if len(logSizes) < 3 {
		return nil
	}
	fit, least := new(Fit), math.Inf(1)
	_, fit.Exponent = stat.LinearRegression(logSizes, logValues, nil, false)
	for _, law := range laws {
		rest := slices.Clone(logValues)
		for i, logSize := range logSizes {
			rest[i] -= math.Log(law.at(math.Exp(logSize)))
		}
		if variance := stat.Variance(rest, nil); variance < least {
			fit.Growth, least = law.name, variance
		}
	}
	return fit
}

// Outgrows returns the size at which the data passes capacity, if that lies
// between two of the curve's points.
func (c *Curve) Outgrows(capacity hwprofile.Bytes) (n float64, ok bool) {
	for i := 1; i < len(c.Points); i++ {
		if a, b := c.Points[i-1], c.Points[i]; a.Data <= capacity && capacity < b.Data {
			return float64(a.N) + float64(b.N-a.N)*float64(capacity-a.Data)/float64(b.Data-a.Data), true
		}
	}
	return 0, false
}
