package yarn

import (
	"cmp"
	"math"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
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
	return laws.WeakOrder(a, b, c, t.Out.Order, func(x, y yarnref.App) (int, error) { return ask(t, x, y), nil })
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
