// Package yarn is the catalog's entry for the yarn family.
package yarn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/yarn"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

// Family is the fair ordering policy of Apache Hadoop YARN.
var Family = family.Family{Name: "yarn", Workloads: workloads, Curves: curves}

func init() { Family.Add(compareDef, orderDef) }

var compareDef = &family.Def[yarnref.CompareIn, yarnref.CompareOut]{
	Name:      "yarn.compare",
	Summary:   "which of two applications is served first",
	Reference: yarnref.Compare,
	Bind:      bindCompare,
	Generate:  drawCompare,
	Laws:      compareLaws,
}

var orderDef = &family.Def[yarnref.OrderIn, yarnref.OrderOut]{
	Name:      "yarn.order",
	Summary:   "a queue of applications, re-ordered only when it is read",
	Reference: yarnref.Order,
	Bind:      bindOrder,
	Refusals:  []kernels.Refusal{yarnref.ErrDuplicateApp, yarnref.ErrUnknownApp},
	Generate:  drawOrder,
	Laws:      orderLaws,
}

func bindCompare(in yarnref.CompareIn, _ isa.Set) (family.Call[yarnref.CompareOut], error) {
	policy, a, b := yarn.Policy{SizeBasedWeight: in.SizeBasedWeight}, yarn.App(in.A), yarn.App(in.B)
	var order int
	return family.Call[yarnref.CompareOut]{
		Run: func() error { order = policy.Compare(&a, &b); return nil },
		Out: func() yarnref.CompareOut { return yarnref.CompareOut{Order: order} },
	}, cmp.Or(a.Check(), b.Check())
}

func fastApps(named []yarnref.NamedApp) []yarn.App {
	return lists.Map(named, func(app yarnref.NamedApp) yarn.App { return yarn.App(app.App) })
}

func newFastQueue(sizeBasedWeight bool, apps []yarnref.NamedApp) (*yarn.Queue, error) {
	return yarn.NewQueue(yarn.Policy{SizeBasedWeight: sizeBasedWeight}, fastApps(apps))
}

// idsOf names the applications at the given indices.
func idsOf(apps []yarnref.NamedApp, indices []int) []string {
	return lists.Map(indices, func(i int) string { return apps[i].ID })
}

// A playback runs the events of a case on a fast queue.
type playback struct {
	refusal eventError // kept here so that refusing does not allocate

	in    yarnref.OrderIn
	queue *yarn.Queue
	steps []step
	gone  []int // applications that the last run unregistered

	listed                 []int // all reads, end to end
	lengths                []int // of each
	assignment, preemption []int
}

// A step is an event with its application resolved.
type step struct {
	yarnref.Event
	index int  // -1 if unknown
	final bool // no later event names the application
}

func bindOrder(in yarnref.OrderIn, _ isa.Set) (call family.Call[yarnref.OrderOut], err error) {
	if err := in.CheckForm(); err != nil {
		return call, err
	}
	p := &playback{in: in}
	if p.queue, err = newFastQueue(in.SizeBasedWeight, in.Apps); err != nil {
		return call, err
	}
	p.steps, err = resolve(in)
	return family.Call[yarnref.OrderOut]{Run: p.run, Out: p.out}, err
}

func resolve(in yarnref.OrderIn) ([]step, error) {
	ordinals := make(map[string]int, len(in.Apps)) // from 1, so that an unknown id has 0
	for i, app := range in.Apps {
		if ordinals[app.ID] != 0 {
			return nil, fmt.Errorf("%w: id %q", yarn.ErrDuplicateApp, app.ID)
		}
		ordinals[app.ID] = i + 1
	}
	steps, namedLater := make([]step, len(in.Events)), make([]bool, len(in.Apps)+1)
	for at, event := range slices.Backward(in.Events) {
		steps[at].Event = event
		if event.App != nil {
			ordinal := ordinals[*event.App]
			steps[at].index, steps[at].final = ordinal-1, !namedLater[ordinal]
			namedLater[ordinal] = true
		}
	}
	return steps, nil
}

// An eventError is a refusal and the event that met it.
type eventError struct {
	at    int
	app   string
	cause error
}

func (e *eventError) Error() string {
	return fmt.Sprintf("event %d: application %q: %v", e.at, e.app, e.cause)
}
func (e *eventError) Unwrap() error { return e.cause }

func (p *playback) run() error {
	if err := p.rewind(); err != nil {
		return err
	}
	for at, s := range p.steps {
		if s.Op == yarnref.Read {
			p.listed = p.queue.AppendOrder(p.listed)
			p.lengths = append(p.lengths, p.queue.Len())
		} else if err := p.apply(s); err != nil {
			p.refusal = eventError{at, *s.App, err}
			return &p.refusal
		}
	}
	p.assignment = p.queue.AppendOrder(p.assignment[:0])
	p.preemption = p.queue.AppendPreemptionOrder(p.preemption[:0])
	return nil
}

// rewind undoes the last run. Register gives the last freed index first.
func (p *playback) rewind() error {
	p.queue.Reset()
	for _, i := range slices.Backward(p.gone) {
		if _, err := p.queue.Register(yarn.App(p.in.Apps[i].App)); err != nil {
			return err
		}
	}
	p.gone, p.listed, p.lengths = p.gone[:0], p.listed[:0], p.lengths[:0]
	for i, app := range p.in.Apps {
		if err := p.queue.Set(i, app.Used, app.Pending); err != nil {
			return err
		}
	}
	return nil
}

// apply makes the calls that a scheduler would for an event.
func (p *playback) apply(s step) error {
	q, i := p.queue, s.index
	used, pending, _ := q.Memory(i) // if it is unknown, the next call says so
	used, pending = *cmp.Or(s.Used, &used), *cmp.Or(s.Pending, &pending)
	changes := s.Used != nil || s.Pending != nil
	if changes && marks(s.Op) {
		return q.Update(i, used, pending)
	}
	if changes || s.Op == yarnref.Set {
		if err := q.Set(i, used, pending); err != nil {
			return err
		}
	}
	switch {
	case marks(s.Op):
		return q.Mark(i)
	case s.Op == yarnref.Add:
		return q.Add(i)
	case s.Op == yarnref.Remove && s.final && q.Contains(i):
		p.gone = append(p.gone, i)
		return q.Unregister(i)
	case s.Op == yarnref.Remove:
		return q.Remove(i)
	}
	return nil
}

// marks reports whether an event makes a member stale.
func marks(op yarnref.Op) bool {
	return op == yarnref.Allocated || op == yarnref.Released || op == yarnref.Demand
}

func (p *playback) out() yarnref.OrderOut {
	out := yarnref.OrderOut{Assignment: idsOf(p.in.Apps, p.assignment), Preemption: idsOf(p.in.Apps, p.preemption)}
	listed := p.listed
	for _, length := range p.lengths {
		out.Reads = append(out.Reads, idsOf(p.in.Apps, listed[:length]))
		listed = listed[length:]
	}
	return out
}
