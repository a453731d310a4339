package yarnentry

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/yarn"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

func bindCompare(in yarnref.CompareIn, _ isa.Set) (entry.Call[yarnref.CompareOut], error) {
	policy, a, b := yarn.Policy{SizeBasedWeight: in.SizeBasedWeight}, yarn.App(in.A), yarn.App(in.B)
	var order int
	return entry.Call[yarnref.CompareOut]{
		Run: func() error { order = policy.Compare(&a, &b); return nil },
		Out: func() yarnref.CompareOut { return yarnref.CompareOut{Order: order} },
	}, cmp.Or(a.Check(), b.Check())
}

func fastApps(named []yarnref.NamedApp) []yarn.App {
	apps := make([]yarn.App, len(named))
	for i, app := range named {
		apps[i] = yarn.App(app.App)
	}
	return apps
}

func newFastQueue(sizeBasedWeight bool, apps []yarnref.NamedApp) (*yarn.Queue, error) {
	return yarn.NewQueue(yarn.Policy{SizeBasedWeight: sizeBasedWeight}, fastApps(apps))
}

// idsOf names the applications at the given indices.
func idsOf(apps []yarnref.NamedApp, indices []int) []string {
	ids := make([]string, len(indices))
	for at, i := range indices {
		ids[at] = apps[i].ID
	}
	return ids
}

// A playback runs the events of a case on a fast queue.
type playback struct {
	in      yarnref.OrderIn
	queue   *yarn.Queue
	targets []int // the application of each event; -1 if unknown

	listed                 []int // all reads, end to end
	ends                   []int // where each ends
	assignment, preemption []int
}

func bindOrder(in yarnref.OrderIn, _ isa.Set) (call entry.Call[yarnref.OrderOut], err error) {
	if err := in.CheckForm(); err != nil {
		return call, err
	}
	p := &playback{in: in, targets: make([]int, len(in.Events))}
	if p.queue, err = newFastQueue(in.SizeBasedWeight, in.Apps); err != nil {
		return call, err
	}
	ordinals := make(map[string]int, len(in.Apps)) // from 1, so that an unknown id has index -1
	for i, app := range in.Apps {
		if ordinals[app.ID] != 0 {
			return call, fmt.Errorf("%w: id %q", yarn.ErrDuplicateApp, app.ID)
		}
		ordinals[app.ID] = i + 1
	}
	for at, event := range in.Events {
		if event.App != nil {
			p.targets[at] = ordinals[*event.App] - 1
		}
	}
	return entry.Call[yarnref.OrderOut]{Run: p.run, Out: p.out}, nil
}

func (p *playback) run() error {
	p.queue.Reset()
	for i, app := range p.in.Apps {
		if err := p.queue.Set(i, app.Used, app.Pending); err != nil {
			return err
		}
	}
	p.listed, p.ends = p.listed[:0], p.ends[:0]
	for at, event := range p.in.Events {
		if event.Op == yarnref.Read {
			p.listed = p.queue.AppendAssignment(p.listed)
			p.ends = append(p.ends, len(p.listed))
		} else if err := apply(p.queue, event, p.targets[at]); err != nil {
			return fmt.Errorf("event %d: application %q: %w", at, *event.App, err)
		}
	}
	p.assignment = p.queue.AppendAssignment(p.assignment[:0])
	p.preemption = p.queue.AppendPreemption(p.preemption[:0])
	return nil
}

// apply makes the calls that a scheduler would for an event on application i.
func apply(q *yarn.Queue, event yarnref.Event, i int) error {
	app, err := q.App(i)
	if err != nil {
		return err
	}
	used, pending := *cmp.Or(event.Used, &app.Used), *cmp.Or(event.Pending, &app.Pending)
	changes := event.Used != nil || event.Pending != nil
	if marks(event.Op) {
		if changes {
			return q.Update(i, used, pending)
		}
		return q.Mark(i)
	}
	if changes {
		if err := q.Set(i, used, pending); err != nil {
			return err
		}
	}
	switch event.Op {
	case yarnref.Add:
		return q.Add(i)
	case yarnref.Remove:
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
	start := 0
	for _, end := range p.ends {
		out.Reads = append(out.Reads, idsOf(p.in.Apps, p.listed[start:end]))
		start = end
	}
	return out
}
