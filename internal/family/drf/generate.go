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
	rule    rule
	names   []string
	largest float64
	rounded bool // whether amounts may be fractions, or so large that sums round
}

func (r rule) newVectorDrawer(s *draw.Source) vectorDrawer {
	d := vectorDrawer{Source: s, rule: r, names: s.Names(1, kernels.MaxResources, cpu, memory, "gpu", "fpga", "Tpu")}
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
		if d.rule == rule2026 && d.rounded && d.Chance(0.2) {
			total[name] = draw.OneOf(d.Source, aroundMinResource...)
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

func (r rule) drawShare(s *draw.Source) drfref.ShareIn {
	d := r.newVectorDrawer(s)
	in := drfref.ShareIn{Total: d.total(), Allocated: d.vector()}
	if s.Chance(0.3) { // resources that tie
		fraction := draw.OneOf(s, 1, 0.5, 2, 1.0/3)
		maps.Copy(in.Allocated, draw.Map(s, d.names, func(name string) float64 { return in.Total[name] * fraction }))
	}
	return in
}

func drawJobOrder(s *draw.Source) drfref.JobOrderIn {
	d := rule2020.newVectorDrawer(s)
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

var statuses = []drfref.Status{
	drfref.Running, drfref.Running, drfref.Allocated, drfref.Binding, drfref.Bound,
	drfref.Pending, drfref.Pipelined, drfref.Releasing, drfref.Succeeded, drfref.Failed, drfref.Unknown,
}

// sumLengths bounds the three kinds of opening sum.
type sumLengths struct{ nodes, jobs, tasks int }

// sumLengths leaves a case that rounds at most one sum of more than two terms,
// so that the answers that upstream's hash order allows can be searched.
func (d vectorDrawer) sumLengths() sumLengths {
	if !d.rounded {
		return sumLengths{nodes: 80, jobs: 80, tasks: 80}
	}
	return draw.OneOf(d.Source,
		sumLengths{2, 2, 2}, sumLengths{roundedTerms, 2, 2}, sumLengths{2, roundedTerms, 2}, sumLengths{2, 1, roundedTerms})
}

func drawNamespace(s *draw.Source) string { return draw.OneOf(s, "x", "y", "x", "y", "z", "a", "") }

// drawJobID draws one of ids, or seldom an id that is not taken. Its index is then -1.
func drawJobID(s *draw.Source, ids []string, taken map[string]bool) (id string, index int) {
	if s.Chance(0.06) || len(ids) == 0 {
		id = s.UniqueName(taken)
		delete(taken, id)
		return id, -1
	}
	index = s.Index(len(ids))
	return ids[index], index
}

// overdraft draws an amount on either side of a tolerance for taking.
func (d vectorDrawer) overdraft(name string) float64 {
	if d.rule == rule2026 && d.rounded {
		return draw.OneOf(d.Source, aroundMinResource...)
	}
	if name == memory {
		return draw.OneOf[float64](d.Source, 1, 10, 10<<20-1, 10<<20, 1e7, 10<<20+1)
	}
	if d.rounded {
		return draw.OneOf(d.Source, 0.1, 9.999, 10, 10.001)
	}
	return draw.OneOf[float64](d.Source, 1, 5, 9, 9, 10, 11)
}

func (r rule) drawLedger(s *draw.Source) drfref.LedgerIn {
	d := r.newVectorDrawer(s)
	lengths := d.sumLengths()
	in := drfref.LedgerIn{NamespaceOrder: r.hasNamespaces() && s.Chance(0.7)}
	in.Nodes = draw.List(s, 0, lengths.nodes, func(int) resources { return d.total() })
	events := eventDrawer{vectorDrawer: d, taken: map[string]bool{}, mayOverdraw: s.Chance(0.4)}
	// Upstream sums anew in each cycle, perhaps in another order.
	events.mayReopen = !d.rounded || lengths == sumLengths{2, 2, 2}
	fewest := 0
	if r.hasNamespaces() && s.Chance(0.1) && !d.rounded && len(d.names) < kernels.MaxResources {
		events.debt, fewest = draw.OneOf(s, cpu, memory), 2
	}
	in.Jobs = draw.List(s, fewest, lengths.jobs, func(int) drfref.LedgerJob {
		job := drfref.LedgerJob{ID: s.UniqueName(events.taken), Namespace: drawNamespace(s)}
		job.Tasks = draw.List(s, 0, lengths.tasks, func(int) drfref.Task {
			return drfref.Task{Status: draw.OneOf(s, statuses...), Request: d.vector()}
		})
		events.ids = append(events.ids, job.ID)
		return job
	})
	events.reopen(in.Jobs)
	in.Events = draw.List(s, 2*fewest, 200, func(int) drfref.Event { return events.next(in.Jobs) })
	return in
}

// An eventDrawer follows the holdings, so that most takings are allowed.
type eventDrawer struct {
	vectorDrawer
	ids                    []string
	taken                  map[string]bool
	held                   []resources
	mayOverdraw, mayReopen bool

	// debt, if set, is a resource of which every event takes as much as its job
	// may lose. It takes several such debts to overdraw a namespace.
	debt string
}

func (d *eventDrawer) reopen(jobs []drfref.LedgerJob) {
	d.held = lists.Map(jobs, openingHolding)
}

func (d *eventDrawer) next(jobs []drfref.LedgerJob) drfref.Event {
	if d.Chance(0.08) && d.mayReopen {
		d.reopen(jobs)
		return drfref.Event{Op: drfref.Reopen}
	}
	id, job := drawJobID(d.Source, d.ids, d.taken)
	event := drfref.Event{Op: draw.OneOf(d.Source, drfref.Allocate, drfref.Deallocate), Job: &id}
	switch {
	case job < 0:
		event.Request = d.vector()
	case d.debt != "":
		event.Op = drfref.Deallocate
		event.Request = resources{d.debt: d.held[job][d.debt] + map[string]float64{cpu: 10, memory: 10 << 20}[d.debt] - 1}
		add(d.held[job], event.Request, -1)
	case event.Op == drfref.Allocate:
		event.Request = d.vector()
		add(d.held[job], event.Request, 1)
	default:
		event.Request = d.partOf(d.held[job])
		add(d.held[job], event.Request, -1)
	}
	return event
}

func (d *eventDrawer) partOf(held resources) resources {
	overdraws := d.Chance(0.5) && d.mayOverdraw
	part := draw.Map(d.Source, d.names, func(name string) float64 {
		has := max(held[name], 0)
		return min(d.amountUpTo(has), has)
	})
	if overdraws {
		name := draw.OneOf(d.Source, d.names...)
		part[name] = max(held[name], 0) + d.overdraft(name)
	}
	return part
}

func (r rule) drawVictims(s *draw.Source) drfref.VictimsIn {
	d := r.newVectorDrawer(s)
	in := drfref.VictimsIn{NamespaceOrder: r.hasNamespaces() && s.Chance(0.7), Total: d.total(), Weights: map[string]int64{}}
	if s.Chance(0.2) { // one unit is δ, and all differences are a few units
		d = vectorDrawer{Source: s, rule: r, names: d.names[:1], largest: 2}
		in.Total = resources{d.names[0]: 1 / delta}
	} else if s.Chance(0.7) {
		in.Weights = draw.Map(s, []string{"x", "y", "z", "a", "", "unused"}, func(string) int64 { return drawWeight(s) })
	}
	jobs := 80
	if d.rounded && in.NamespaceOrder {
		jobs = roundedTerms
	}
	var ids []string
	taken := map[string]bool{}
	in.Jobs = draw.List(s, draw.OneOf(s, 0, 2, 2, 3), jobs, func(int) drfref.Job {
		ids = append(ids, s.UniqueName(taken))
		return drfref.Job{ID: ids[len(ids)-1], Namespace: drawNamespace(s), Allocated: d.vector()}
	})
	in.Preemptor.Job, _ = drawJobID(s, ids, taken)
	in.Preemptor.Request = d.vector()
	mayOverdraw := s.Chance(0.25)
	in.Candidates = draw.List(s, draw.OneOf(s, 0, 1, 3), 300, func(int) drfref.Claim {
		id, job := drawJobID(s, ids, taken)
		claim := drfref.Claim{Job: id, Request: d.vector()}
		if job >= 0 {
			add(in.Jobs[job].Allocated, claim.Request, 1)
		}
		if s.Chance(0.3) && mayOverdraw && job >= 0 {
			name := draw.OneOf(s, d.names...)
			claim.Request[name] = in.Jobs[job].Allocated[name] + d.overdraft(name)
		}
		return claim
	})
	return in
}
