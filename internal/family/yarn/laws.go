package yarn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
	"github.com/schedkern/schedkern/props/draw"
)

type compareTrial = family.Trial[yarnref.CompareIn, yarnref.CompareOut]

var compareLaws = []family.Law[yarnref.CompareIn, yarnref.CompareOut]{
	{Name: "yarn.earlier_first", Says: "Of two applications with the same memory, the one that started earlier comes first.", Check: earlierFirst},
	{Name: "yarn.strict_order", Says: "The order is reflexive, antisymmetric and transitive, and only equal submission numbers tie.", Check: strictOrder},
	{Name: "yarn.less_first", Says: "Of two applications that differ only in the memory held, the one with less comes first.", Check: lessFirst},
	{Name: "yarn.demand_helps", Says: "With size-based weight, wanting more never moves back an application that holds memory.", Check: demandHelps},
}

// safeMemory is the bound below which rounding cannot undo a difference of 1 MB.
const safeMemory = 1 << 40

func ask(t *compareTrial, a, b yarnref.App) int {
	return t.MustAsk(yarnref.CompareIn{SizeBasedWeight: t.In.SizeBasedWeight, A: a, B: b}).Order
}

func earlierFirst(t *compareTrial) error {
	a, b := t.In.A, t.In.B
	pendingCounts := t.In.SizeBasedWeight && a.Used > 0
	t.Assume(a.Used == b.Used && (a.Pending == b.Pending || !pendingCounts) && a.Start != b.Start)
	t.Assert(t.Out.Order == cmp.Compare(a.Start, b.Start), "the starts are %d and %d, but the order is %d", a.Start, b.Start, t.Out.Order)
	return nil
}

func strictOrder(t *compareTrial) error {
	a, b := t.In.A, t.In.B
	t.Assert(t.Out.Order != 0 || (a.Cluster == b.Cluster && a.Seq == b.Seq), "(%d, %d) ties with (%d, %d)", a.Cluster, a.Seq, b.Cluster, b.Seq)
	c := blend(t.Draw(), blend(t.Draw(), a, b), drawApp(t.Draw(), math.MaxInt64))
	return laws.WeakOrder(a, b, c, t.Out.Order, func(x, y yarnref.App) int { return ask(t, x, y) })
}

func lessFirst(t *compareTrial) error {
	less := t.In.A
	less.Used, less.Pending = less.Used%(safeMemory-1), less.Pending%safeMemory
	more := less
	more.Used += t.Draw().Int64(1, safeMemory-1-less.Used)
	order := ask(t, less, more)
	t.Assert(order == -1, "%+v against the same holding %d gives %d", less, more.Used, order)
	return nil
}

func demandHelps(t *compareTrial) error {
	modest := t.In.A
	modest.Used, modest.Pending = modest.Used%safeMemory, modest.Pending%(safeMemory-1)
	t.Assume(t.In.SizeBasedWeight && modest.Used != 0)
	eager := modest
	eager.Pending += t.Draw().Int64(1, safeMemory-1-modest.Pending)
	t.Assert(ask(t, eager, modest) <= 0, "%+v moves back when it wants %d", modest, eager.Pending)
	return nil
}

type orderTrial = family.Trial[yarnref.OrderIn, yarnref.OrderOut]

var orderLaws = []family.Law[yarnref.OrderIn, yarnref.OrderOut]{
	{Name: "yarn.membership", Says: "A read lists exactly those added and not since removed, each once.", Check: membership},
	{Name: "yarn.freshness", Says: "Members whose every change the queue was told of are read in the order of their live values.", Check: freshness},
	{Name: "yarn.reverse", Says: "The order of preemption is that of assignment, reversed.", Check: reverse},
	{Name: "yarn.reads_repeat", Says: "Two reads in a row are equal.", Check: readsRepeat},
	{Name: "yarn.any_order", Says: "The order of the applications, and of adjacent events for different ones, does not matter.", Check: anyOrder},
}

// A queueState is what the events so far say of the applications.
type queueState struct {
	live    map[string]yarnref.App
	members map[string]bool
	untold  map[string]bool // members that have changed since they joined or were marked
}

func (q queueState) apply(event yarnref.Event) {
	id := *event.App
	before := q.live[id]
	after := before
	after.Used, after.Pending = *cmp.Or(event.Used, &before.Used), *cmp.Or(event.Pending, &before.Pending)
	q.live[id] = after
	switch {
	case event.Op == yarnref.Remove:
		delete(q.members, id)
	case event.Op == yarnref.Add && !q.members[id]:
		q.members[id], q.untold[id] = true, false
	case marks(event.Op):
		q.untold[id] = false
	case after != before:
		q.untold[id] = true
	}
}

// eachRead checks every read, the final one included, against the state at that moment.
func eachRead(t *orderTrial, check func(q queueState, ids []string) error) error {
	live := lists.ToMap(t.In.Apps, func(app yarnref.NamedApp) (string, yarnref.App) { return app.ID, app.App })
	q := queueState{live, map[string]bool{}, map[string]bool{}}
	reads := t.Out.Reads
	for at, event := range t.In.Events {
		if event.Op != yarnref.Read {
			q.apply(event)
			continue
		}
		t.Assert(len(reads) > 0, "the read at event %d has no list", at)
		if err := check(q, reads[0]); err != nil {
			return fmt.Errorf("the read at event %d: %w", at, err)
		}
		reads = reads[1:]
	}
	t.Assert(len(reads) == 0, "%d lists belong to no read", len(reads))
	if err := check(q, t.Out.Assignment); err != nil {
		return fmt.Errorf("assignment: %w", err)
	}
	return nil
}

func membership(t *orderTrial) error {
	return eachRead(t, func(q queueState, ids []string) error {
		return laws.Permutation(ids, len(q.members), func(id string) bool { return q.members[id] })
	})
}

func freshness(t *orderTrial) error {
	return eachRead(t, func(q queueState, ids []string) error {
		fresh := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return q.untold[id] })
		return laws.Sorted(fresh, func(a, b string) int {
			// A refusal has the order 0, and so is no fault.
			out, _ := yarnref.Compare(yarnref.CompareIn{SizeBasedWeight: t.In.SizeBasedWeight, A: q.live[a], B: q.live[b]})
			return out.Order
		})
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
	want := t.Out
	want.Reads = append(slices.Clone(want.Reads), want.Assignment)
	return t.Expect("with one more read at the end", in, want)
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
	return t.SameOn("shuffled", in)
}
