package yunikorn

import (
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
	return laws.WeakOrder(t.In.Left, t.In.Right, third, t.Out.Order, func(x, y ref.Resources) (int, error) {
		out, err := t.Ask(ref.CompareIn{Left: x, Right: y, Total: t.In.Total})
		return out.Order, err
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
