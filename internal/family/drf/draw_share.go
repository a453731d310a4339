package drf

import (
	"maps"
	"math"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/props/draw"
)

// A vectorDrawer draws the vectors of one case, which share their names and range.
type vectorDrawer struct {
	*draw.Source
	names   []string
	largest float64
	rounded bool // whether amounts may be fractions, or so large that sums round
}

func newVectorDrawer(s *draw.Source) vectorDrawer {
	d := vectorDrawer{Source: s, names: s.Names(1, kernels.MaxResources, cpu, memory, "gpu", "fpga", "Tpu")}
	if d.rounded = s.Chance(0.25); d.rounded {
		d.largest = draw.OneOf(s, 30, 1<<30, 1<<54, 1<<64, 1e150)
	} else {
		d.largest = draw.OneOf[float64](s, 12, 12, 100, 4000, 1<<26, 1<<40)
	}
	return d
}

func (d vectorDrawer) amount() float64 { return d.amountUpTo(d.largest) }

func (d vectorDrawer) amountUpTo(largest float64) float64 {
	if !d.rounded {
		return float64(d.Int64(0, int64(largest)))
	}
	if amount := d.Float(0, largest); amount >= 1e-150 { // or a quotient could overflow
		return amount
	}
	return 0
}

func (d vectorDrawer) vector() resources {
	return draw.Map(d.Source, d.names, func(string) float64 { return d.amount() })
}

// total draws a vector in which zeros, which flatten all shares to 1, are rarer.
// Some totals put a step of one unit exactly on δ, or on either side of it.
func (d vectorDrawer) total() resources {
	total := d.vector()
	fine := draw.OneOf[float64](d.Source, 0, 0, 0, 1e6, 1e6, 2e6, 1e7, 999_999)
	mayBeZero := d.Chance(0.3)
	for _, name := range d.names {
		if fine > 0 && total[name] > 0 || total[name] == 0 && !mayBeZero {
			total[name] = max(fine, 10)
		}
	}
	return total
}

// near returns a vector that ties with v, or nearly does, or any vector.
func (d vectorDrawer) near(v resources) resources {
	name := draw.OneOf(d.Source, d.names...)
	switch d.Index(6) {
	case 1:
		return sum(v)
	case 2:
		return lists.With(v, name, v[name]+1)
	case 3:
		return lists.With(v, name, d.amount())
	case 4:
		if d.rounded {
			return lists.With(v, name, math.Nextafter(v[name], math.MaxFloat64))
		}
	}
	return d.vector()
}

func drawWeight(s *draw.Source) int64 {
	return s.Int64(0, draw.OneOf[int64](s, 3, 3, 100, math.MaxInt64))
}

func drawShare(s *draw.Source) drfref.ShareIn {
	d := newVectorDrawer(s)
	in := drfref.ShareIn{Total: d.total(), Allocated: d.vector()}
	if s.Chance(0.3) { // resources that tie
		fraction := draw.OneOf(s, 1, 0.5, 2, 1.0/3)
		maps.Copy(in.Allocated, draw.Map(s, d.names, func(name string) float64 { return in.Total[name] * fraction }))
	}
	return in
}

func drawJobOrder(s *draw.Source) drfref.JobOrderIn {
	d := newVectorDrawer(s)
	in := drfref.JobOrderIn{Total: d.total(), Left: d.vector()}
	if in.Right = d.near(in.Left); s.Bool() {
		in.Left, in.Right = in.Right, in.Left
	}
	return in
}

func drawNamespaceOrder(s *draw.Source) drfref.NamespaceOrderIn {
	jobs := drawJobOrder(s)
	if s.Chance(0.1) { // the least difference in weight decides, unless it is rounded away
		weight := s.Int64(0, math.MaxInt64>>s.Index(40))
		return drfref.NamespaceOrderIn{
			Total: jobs.Total,
			Left:  drfref.Namespace{Allocated: jobs.Left, Weight: &weight},
			Right: drfref.Namespace{Allocated: sum(jobs.Left), Weight: ptr.To(weight ^ 1)},
		}
	}
	proportional := s.Chance(0.4) // to the weights, so that only rounding splits a tie
	side := func(held resources) drfref.Namespace {
		if !s.Chance(0.8) {
			return drfref.Namespace{Allocated: held}
		}
		weight := drawWeight(s)
		if proportional && weight <= 100 {
			add(held, sum(held), float64(max(weight-1, 0)))
		}
		return drfref.Namespace{Allocated: held, Weight: &weight}
	}
	return drfref.NamespaceOrderIn{Total: jobs.Total, Left: side(jobs.Left), Right: side(jobs.Right)}
}
