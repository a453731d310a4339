package yarn

import (
	"math"

	"github.com/schedkern/schedkern/internal/exactmath"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
	"github.com/schedkern/schedkern/props/draw"
)

func drawCompare(s *draw.Source) yarnref.CompareIn {
	in := yarnref.CompareIn{SizeBasedWeight: s.Bool(), A: drawApp(s, math.MaxInt64)}
	switch s.Index(5) {
	case 0:
		in.B = drawApp(s, math.MaxInt64)
	case 1, 2:
		in.B = blend(s, in.A, drawApp(s, math.MaxInt64))
	case 3:
		in.SizeBasedWeight, in.B = true, drawNearTie(s, in.A)
	default:
		in.SizeBasedWeight, in.B = true, drawApp(s, 0)
		drawExactTie(s, &in.A, &in.B)
	}
	return in
}

// drawApp draws an application whose demand is at most limit.
func drawApp(s *draw.Source, limit int64) yarnref.App {
	used := drawMemory(s, limit)
	return yarnref.App{
		Used:    used,
		Pending: drawMemory(s, limit-used),
		Start:   drawTime(s),
		Cluster: drawTime(s),
		Seq:     s.Int64(0, math.MaxInt32),
	}
}

// drawMemory favours 0, without which the key "no demand" would seldom decide.
func drawMemory(s *draw.Source, limit int64) int64 {
	return s.Int64(0, draw.OneOf(s, limit, limit, min(limit, 8), 0))
}

// drawTime favours ties, which the later keys need.
func drawTime(s *draw.Source) int64 {
	if s.Bool() {
		return s.Int64(math.MinInt64, math.MaxInt64)
	}
	return 0
}

// blend takes most fields from a and the others from b, so that the result ties
// with a on some keys.
func blend(s *draw.Source, a, b yarnref.App) yarnref.App {
	pick := func(x, y int64) int64 { return draw.OneOf(s, x, x, y) }
	near := func(x, y int64) int64 { return draw.OneOf(s, x, x, x, y, y, x^1) } // a neighbour ties only if it is rounded
	used := pick(a.Used, b.Used)
	return yarnref.App{
		Used:    used,
		Pending: min(pick(a.Pending, b.Pending), math.MaxInt64-used),
		Start:   near(a.Start, b.Start),
		Cluster: near(a.Cluster, b.Cluster),
		Seq:     pick(a.Seq, b.Seq),
	}
}

// drawNearTie draws an application with another demand than a's, and as nearly the
// same weighted share as whole numbers allow.
func drawNearTie(s *draw.Source, a yarnref.App) yarnref.App {
	other := drawApp(s, 0)
	demand := s.Int64(a.Used, math.MaxInt64)
	used := float64(a.Used) * exactmath.Log1p(demand) / exactmath.Log1p(max(a.Used+a.Pending, 1))
	other.Used = min(int64(min(used, 0x1p62))+s.Int64(0, 1), demand)
	other.Pending = demand - other.Used
	return other
}

// delicateBases are small numbers whose logarithm a fused log1p, or a log of
// 1 + demand, rounds the other way. Chance would seldom find one.
var delicateBases = []int64{176, 1524, 2993, 4498, 5856}

// drawExactTie gives applications weighted shares that are equal in exact
// arithmetic, so that rounding alone orders them: holding k·j of a demand of
// mʲ - 1 makes a share of k / log₂ m, whatever j is.
func drawExactTie(s *draw.Source, apps ...*yarnref.App) {
	m := 2 + int64(s.Index(200))
	if s.Bool() {
		m = draw.OneOf(s, delicateBases...)
	}
	k := s.Int64(1, m-1)
	for _, app := range apps {
		j, power := draw.OneOf[int64](s, 1, 1, 2, 3, 4), int64(1)
		for range j {
			power *= m
		}
		app.Used, app.Pending = k*j, power-1-k*j
	}
}

// A history draws the applications and events of one case, and keeps them valid.
type history struct {
	*draw.Source
	limit   int64 // on demand
	live    []yarnref.NamedApp
	ids     map[string]bool
	numbers map[[2]int64]bool
}

func drawOrder(s *draw.Source) yarnref.OrderIn {
	in := yarnref.OrderIn{SizeBasedWeight: s.Bool()}
	h := history{Source: s, limit: draw.OneOf[int64](s, math.MaxInt64, 1<<20, 4), ids: map[string]bool{}, numbers: map[[2]int64]bool{}}
	in.Apps = draw.List(s, 0, 300, func(int) yarnref.NamedApp {
		app := h.newApp()
		if !s.Chance(0.2) {
			in.Events = append(in.Events, yarnref.Event{Op: yarnref.Add, App: ptr.To(app.ID)})
		}
		return app
	})
	// Deferred re-ordering shows only when several events hit one application,
	// so they come in bursts.
	draw.List(s, 0, min(100, 20*len(in.Apps)), func(int) []yarnref.Event {
		app := &h.live[s.Index(len(h.live))]
		burst := draw.List(s, 1, 5, func(int) yarnref.Event { return h.event(app) })
		in.Events = append(in.Events, burst...)
		return burst
	})
	if s.Chance(0.1) {
		in.Events = append(in.Events, yarnref.Event{Op: yarnref.Read})
	}
	return in
}

func (h *history) newApp() yarnref.NamedApp {
	app := drawApp(h.Source, h.limit)
	if len(h.live) > 0 {
		earlier := h.live[h.Index(len(h.live))].App
		switch h.Index(6) {
		case 3, 4:
			app = blend(h.Source, earlier, app)
		case 5:
			app = drawNearTie(h.Source, earlier)
		}
	}
	for h.numbers[[2]int64{app.Cluster, app.Seq}] {
		app.Seq = (app.Seq + 1) & math.MaxInt32
	}
	h.numbers[[2]int64{app.Cluster, app.Seq}] = true
	named := yarnref.NamedApp{ID: h.UniqueName(h.ids), App: app}
	h.live = append(h.live, named)
	return named
}

func (h *history) event(app *yarnref.NamedApp) yarnref.Event {
	op := draw.OneOf(h.Source, yarnref.Add, yarnref.Remove, yarnref.Allocated, yarnref.Released, yarnref.Demand, yarnref.Set, yarnref.Set, yarnref.Read)
	if op == yarnref.Read {
		return yarnref.Event{Op: op}
	}
	event := yarnref.Event{Op: op, App: ptr.To(app.ID)}
	if h.Bool() {
		app.Used = drawMemory(h.Source, min(h.limit, math.MaxInt64-app.Pending))
		event.Used = ptr.To(app.Used)
	}
	if h.Bool() {
		app.Pending = drawMemory(h.Source, min(h.limit, math.MaxInt64-app.Used))
		event.Pending = ptr.To(app.Pending)
	}
	return event
}
