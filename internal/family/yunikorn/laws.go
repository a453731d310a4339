package yunikorn

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	ref "github.com/schedkern/schedkern/kernels/yunikorn/yunikornref"
	"github.com/schedkern/schedkern/props/draw"
)

type compareTrial = family.Trial[ref.CompareIn, ref.CompareOut]

var compareLaws = []family.Law[ref.CompareIn, ref.CompareOut]{
	{Name: "yunikorn.weak_order", Says: "The comparison is reflexive, antisymmetric and transitive.", Check: weakOrder},
	anyNames[ref.CompareOut](func(in ref.CompareIn, rename func(ref.Resources) ref.Resources) ref.CompareIn {
		return ref.CompareIn{Left: rename(in.Left), Right: rename(in.Right), Total: rename(in.Total)}
	}),
	{Name: "yunikorn.zero_is_nothing", Says: "With no negative amounts, listing a resource as 0 changes nothing.", Check: zeroIsNothing},
	{Name: "yunikorn.monotone", Says: "With no negative amounts, raising one on the left never lowers the order.", Check: monotone},
}

// A named is the input of any kernel of the family.
type named interface {
	ResourceNames() ([]string, error)
}

// sortedResources has an order that a law's draws can rely on.
func sortedResources(in named) []string {
	names, _ := in.ResourceNames() // laws see no input that is past a limit
	slices.Sort(names)
	return names
}

// anyNames is the law that names do not matter, given a way to change every
// vector of an input.
func anyNames[Out any, In named](mapVectors func(In, func(ref.Resources) ref.Resources) In) family.Law[In, Out] {
	check := func(t *family.Trial[In, Out]) error {
		newNames := map[string]string{}
		for i, name := range draw.Shuffled(t.Draw(), sortedResources(t.In)) {
			newNames[name] = "r" + strconv.Itoa(i)
		}
		return t.SameOn("renamed", mapVectors(t.In, func(v ref.Resources) ref.Resources {
			return lists.ToMap(lists.Keys(v), func(name string) (string, int64) { return newNames[name], v[name] })
		}))
	}
	return family.Law[In, Out]{Name: "yunikorn.any_names", Says: "Renaming resources throughout changes nothing.", Check: check}
}

func weakOrder(t *compareTrial) error {
	c := cluster{Source: t.Draw(), resources: sortedResources(t.In), lo: -3, hi: 100}
	if len(c.resources) == 0 {
		c.resources = []string{"vcore"}
	}
	third := c.relative(draw.OneOf(t.Draw(), t.In.Left, t.In.Right))
	return laws.WeakOrder(t.In.Left, t.In.Right, third, t.Out.Order, func(x, y ref.Resources) int {
		return t.MustAsk(ref.CompareIn{Left: x, Right: y, Total: t.In.Total}).Order
	})
}

func hasNegative(in ref.CompareIn) bool {
	return lists.AnyValue(func(amount int64) bool { return amount < 0 }, in.Left, in.Right, in.Total)
}

// anyResource draws one of the case's resources, or a further one.
func anyResource(t *compareTrial) string {
	return draw.OneOf(t.Draw(), append(sortedResources(t.In), "spare")...)
}

func zeroIsNothing(t *compareTrial) error {
	t.Assume(!hasNegative(t.In))
	in, name := t.In, anyResource(t)
	side := draw.OneOf(t.Draw(), &in.Left, &in.Right)
	*side = lists.With(*side, name, (*side)[name])
	return t.SameOn(fmt.Sprintf("between %v and %v", in.Left, in.Right), in)
}

func monotone(t *compareTrial) error {
	in, name := t.In, anyResource(t)
	t.Assume(!hasNegative(in) && in.Left[name] != math.MaxInt64)
	in.Left = lists.With(in.Left, name, in.Left[name]+t.Draw().Int64(1, math.MaxInt64-in.Left[name]))
	got := t.MustAsk(in)
	t.Assert(got.Order >= t.Out.Order, "the order falls from %d to %d when %q rises to %d", t.Out.Order, got.Order, name, in.Left[name])
	return nil
}

type (
	appsTrial   = family.Trial[ref.SortAppsIn, ref.SortAppsOut]
	queuesTrial = family.Trial[ref.SortQueuesIn, ref.SortQueuesOut]
)

var appsLaws = append(sortLaws(appsSorting), anyNames[ref.SortAppsOut](mapApps))

var queuesLaws = append(sortLaws(queuesSorting), anyNames[ref.SortQueuesOut](mapQueues),
	family.Law[ref.SortQueuesIn, ref.SortQueuesOut]{
		Name: "yunikorn.own_share", Says: "A queue's share is 0 or more and depends on that queue alone.", Check: ownShare,
	})

// A sorting is an answer of either sort, as the laws of both see it.
type sorting struct {
	*family.Witness
	items         int
	order         []int
	priorityFirst bool
	priority      func(i int) int64
	compareShares func(i, j int) int

	// sortAgain asks for the order of the same items, listed in the given order.
	sortAgain func(listing []int) []int
}

func appsSorting(t *appsTrial) sorting {
	apps := t.In.Apps
	return sorting{
		Witness: t.Witness, items: len(apps), order: t.Out.Order, priorityFirst: t.In.PriorityFirst,
		priority: func(i int) int64 { return apps[i].Priority },
		compareShares: func(i, j int) int {
			// The key is defined by yunikorn.compare, which accepts what the sort did.
			out, _ := ref.Compare(ref.CompareIn{Left: apps[i].Allocated, Right: apps[j].Allocated, Total: t.In.Total})
			return out.Order
		},
		sortAgain: func(listing []int) []int {
			return t.MustAsk(ref.SortAppsIn{Total: t.In.Total, PriorityFirst: t.In.PriorityFirst, Apps: lists.At(apps, listing)}).Order
		},
	}
}

func queuesSorting(t *queuesTrial) sorting {
	requireOneShareEach(t)
	queues := t.In.Queues
	return sorting{
		Witness: t.Witness, items: len(queues), order: t.Out.Order, priorityFirst: t.In.PriorityFirst,
		priority:      func(i int) int64 { return queues[i].Priority },
		compareShares: func(i, j int) int { return cmp.Compare(t.Out.Share[i], t.Out.Share[j]) },
		sortAgain: func(listing []int) []int {
			return t.MustAsk(ref.SortQueuesIn{PriorityFirst: t.In.PriorityFirst, Queues: lists.At(queues, listing)}).Order
		},
	}
}

func sortLaws[In, Out any](view func(*family.Trial[In, Out]) sorting) []family.Law[In, Out] {
	law := func(name, says string, check func(sorting) error) family.Law[In, Out] {
		return family.Law[In, Out]{Name: name, Says: says, Check: func(t *family.Trial[In, Out]) error {
			s := view(t)
			t.Require(isPermutation(s.order, s.items))
			return check(s)
		}}
	}
	return []family.Law[In, Out]{
		law("yunikorn.sorted", "The order is a permutation in which the major and minor keys never get better.", sorting.isSorted),
		law("yunikorn.settled", "Sorting a sorted list changes nothing.", sorting.isSettled),
		law("yunikorn.any_order", "With no ties on both keys, the order of listing does not matter.", sorting.ignoresListing),
	}
}

func (s sorting) compare(i, j int) int {
	byPriority := cmp.Compare(s.priority(j), s.priority(i))
	if s.priorityFirst && byPriority != 0 {
		return byPriority
	}
	return cmp.Or(s.compareShares(i, j), byPriority)
}

func (s sorting) isSorted() error { return laws.Sorted(s.order, s.compare) }

func (s sorting) isSettled() error {
	return family.Same("sorted again, the order", s.sortAgain(s.order), lists.Indices(s.items))
}

// ignoresListing drops all but the first of each run of ties, and shuffles the rest.
func (s sorting) ignoresListing() error {
	untied := slices.CompactFunc(slices.Clone(s.order), func(i, j int) bool { return s.compare(i, j) == 0 })
	s.Assume(len(untied) >= 2)
	listing := draw.Shuffled(s.Draw(), untied)
	order := s.sortAgain(listing)
	s.Require(isPermutation(order, len(listing)))
	return family.Same(fmt.Sprintf("listed as %v, the sequence", listing), lists.At(listing, order), untied)
}

func ownShare(t *queuesTrial) error {
	requireOneShareEach(t)
	t.Assume(len(t.In.Queues) > 0)
	t.Require(laws.NotNegative(slices.Min(t.Out.Share)))
	i := t.Draw().Index(len(t.In.Queues))
	alone := t.MustAsk(ref.SortQueuesIn{Queues: t.In.Queues[i : i+1]})
	return family.Same(fmt.Sprintf("with queue %d alone, share", i), alone.Share, t.Out.Share[i:i+1])
}

func requireOneShareEach(t *queuesTrial) {
	t.Assert(len(t.Out.Share) == len(t.In.Queues), "there are %d shares for %d queues", len(t.Out.Share), len(t.In.Queues))
}

func mapApps(in ref.SortAppsIn, f func(ref.Resources) ref.Resources) ref.SortAppsIn {
	in.Total, in.Apps = f(in.Total), lists.Edited(in.Apps, func(app *ref.App) { app.Allocated = f(app.Allocated) })
	return in
}

func mapQueues(in ref.SortQueuesIn, f func(ref.Resources) ref.Resources) ref.SortQueuesIn {
	in.Queues = lists.Edited(in.Queues, func(q *ref.Queue) {
		q.Allocated, q.Guaranteed, q.FairMax, q.Pending = f(q.Allocated), f(q.Guaranteed), f(q.FairMax), f(q.Pending)
	})
	return in
}

func isPermutation(order []int, n int) error {
	return laws.Permutation(order, n, func(i int) bool { return i >= 0 && i < n })
}
