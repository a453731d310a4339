package yarn

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
	"github.com/schedkern/schedkern/props/draw"
)

type orderTrial = family.Trial[yarnref.OrderIn, yarnref.OrderOut]

var orderLaws = []family.Law[yarnref.OrderIn, yarnref.OrderOut]{
	{Name: "yarn.membership", Says: "A read lists exactly those added and not since removed, each once.", Check: membership},
	{Name: "yarn.freshness", Says: "Members whose every change the queue was told of are read in the order of their live values.", Check: freshness},
	{Name: "yarn.reverse", Says: "The order of preemption is that of assignment, reversed.", Check: reverse},
	{Name: "yarn.reads_repeat", Says: "Two reads in a row are equal.", Check: readsRepeat},
	{Name: "yarn.any_order", Says: "The order of the applications, and of adjacent events for different ones, does not matter.", Check: anyOrder},
}

// A roll is what the events so far say of the applications.
type roll struct {
	live    map[string]yarnref.App
	members map[string]bool
	untold  map[string]bool // members that have changed since they joined or were marked
}

func (r roll) apply(event yarnref.Event) {
	id := *event.App
	before := r.live[id]
	after := before
	after.Used, after.Pending = *cmp.Or(event.Used, &before.Used), *cmp.Or(event.Pending, &before.Pending)
	r.live[id] = after
	switch {
	case event.Op == yarnref.Remove:
		delete(r.members, id)
	case event.Op == yarnref.Add && !r.members[id]:
		r.members[id], r.untold[id] = true, false
	case marks(event.Op):
		r.untold[id] = false
	case after != before:
		r.untold[id] = true
	}
}

// eachRead checks every read, the final one included, against the roll of its moment.
func eachRead(t *orderTrial, check func(r roll, ids []string) error) error {
	r := roll{map[string]yarnref.App{}, map[string]bool{}, map[string]bool{}}
	for _, app := range t.In.Apps {
		r.live[app.ID] = app.App
	}
	reads := t.Out.Reads
	for at, event := range t.In.Events {
		if event.Op != yarnref.Read {
			r.apply(event)
			continue
		}
		if len(reads) == 0 {
			return fmt.Errorf("the read at event %d has no list", at)
		}
		if err := check(r, reads[0]); err != nil {
			return fmt.Errorf("the read at event %d: %w", at, err)
		}
		reads = reads[1:]
	}
	if len(reads) > 0 {
		return fmt.Errorf("%d lists belong to no read", len(reads))
	}
	if err := check(r, t.Out.Assignment); err != nil {
		return fmt.Errorf("assignment: %w", err)
	}
	return nil
}

func membership(t *orderTrial) error {
	return eachRead(t, func(r roll, ids []string) error {
		seen := map[string]bool{}
		for _, id := range ids {
			if !r.members[id] || seen[id] {
				return fmt.Errorf("%q is no member, or is listed twice", id)
			}
			seen[id] = true
		}
		if len(ids) != len(r.members) {
			return fmt.Errorf("%d of %d members are listed", len(ids), len(r.members))
		}
		return nil
	})
}

func freshness(t *orderTrial) error {
	return eachRead(t, func(r roll, ids []string) error {
		fresh := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return r.untold[id] })
		for at := 1; at < len(fresh); at++ {
			a, b := fresh[at-1], fresh[at]
			out, err := yarnref.Compare(yarnref.CompareIn{SizeBasedWeight: t.In.SizeBasedWeight, A: r.live[a], B: r.live[b]})
			if err == nil && out.Order > 0 {
				return fmt.Errorf("%q is before %q, against their live values", a, b)
			}
		}
		return nil
	})
}

func reverse(t *orderTrial) error {
	reversed := slices.Clone(t.Out.Assignment)
	slices.Reverse(reversed)
	return family.Same("preemption", t.Out.Preemption, reversed)
}

func readsRepeat(t *orderTrial) error {
	in := t.In
	in.Events = append(slices.Clone(in.Events), yarnref.Event{Op: yarnref.Read})
	got, err := t.Ask(in)
	if err != nil {
		return err
	}
	want := t.Out
	want.Reads = append(slices.Clone(want.Reads), want.Assignment)
	return family.Same("with one more read at the end, the answer", got, want)
}

func anyOrder(t *orderTrial) error {
	in := t.In
	in.Apps, in.Events = draw.Shuffled(t.Draw(), in.Apps), slices.Clone(in.Events)
	for at := 1; at < len(in.Events); at++ {
		a, b := &in.Events[at-1], &in.Events[at]
		if a.App != nil && b.App != nil && *a.App != *b.App && t.Draw().Bool() {
			*a, *b = *b, *a
		}
	}
	got, err := t.Ask(in)
	if err != nil {
		return err
	}
	return family.Same("shuffled, the answer", got, t.Out)
}
