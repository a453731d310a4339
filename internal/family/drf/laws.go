package drf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/props/draw"
)

// The laws that several kernels share.
const (
	zeroPaddingName = "drf.zero_padding"
	zeroPaddingSays = "An explicit 0 in any vector but a total or a node changes no answer."
	unknownJobsName = "drf.unknown_jobs"
	unknownJobsSays = "Tasks of an unknown job change nothing for the others."
)

// zeroPadding is the law that absent amounts are 0, on the inputs that have a fixed
// answer. pad copies an input with the given function applied to each vector that
// is not a total or a node.
func zeroPadding[In, Out any](fixed func(In) bool, names func(In) []string, pad func(In, func(resources) resources) In) family.Law[In, Out] {
	check := func(t *family.Trial[In, Out]) error {
		t.Assume(fixed(t.In))
		zeros := drawZeros(t.Draw(), names(t.In))
		return t.SameOn("with zeros written out", pad(t.In, func(v resources) resources { return sum(v, zeros) }))
	}
	return family.Law[In, Out]{Name: zeroPaddingName, Says: zeroPaddingSays, Check: check, OnRefusal: true}
}

// drawZeros draws a vector of zeros, for some of names and some other resources.
func drawZeros(s *draw.Source, names []string) resources {
	return draw.Map(s, append(names, cpu, memory, "unlisted"), func(string) float64 { return 0 })
}

// unknownID returns an id that is longer than, and so differs from, all known ones.
func unknownID[T any](known map[string]T) string {
	id := "stranger"
	for other := range known {
		for len(id) <= len(other) {
			id += "?"
		}
	}
	return id
}

type shareTrial = family.Trial[drfref.ShareIn, drfref.ShareOut]

var shareLaws = []family.Law[drfref.ShareIn, drfref.ShareOut]{
	{Name: "drf.share_sign", Says: "A share is never negative, and is 0 exactly when no resource is dominant.", Check: shareHasSign},
	{Name: "drf.share_bounded", Says: "A holding within the total has a share of at most 1.", Check: shareIsBounded},
	{Name: "drf.share_monotone", Says: "A share never falls as the holding grows.", Check: shareIsMonotone},
	{Name: "drf.share_scale_free", Says: "Scaling one resource by a power of two, in holding and total, changes no share.", Check: shareIsScaleFree},
	{Name: zeroPaddingName, Says: zeroPaddingSays, Check: shareIgnoresZeros},
}

func shareHasSign(t *shareTrial) error {
	_, nameless := t.In.Total[""]
	t.Assume(!nameless)
	t.Assert(!math.Signbit(t.Out.Share) && (t.Out.Share == 0) == (t.Out.Dominant == ""), "the share is %v, with %q dominant", t.Out.Share, t.Out.Dominant)
	return nil
}

func shareIsBounded(t *shareTrial) error {
	for name, amount := range t.In.Allocated {
		t.Assume(t.In.Total[name] == 0 || amount <= t.In.Total[name])
	}
	t.Assert(t.Out.Share <= 1, "the share is %v", t.Out.Share)
	return nil
}

func drawShareName(t *shareTrial) string {
	return draw.OneOf(t.Draw(), append(lists.Keys(t.In.Total, t.In.Allocated), cpu)...)
}

func shareIsMonotone(t *shareTrial) error {
	name := drawShareName(t)
	more := lists.With(t.In.Allocated, name, t.In.Allocated[name]+float64(t.Draw().Int64(1, 1<<40)))
	grown, err := t.Ask(drfref.ShareIn{Total: t.In.Total, Allocated: more})
	using := laws.Share[resources]{Using: t.In.Allocated, Share: t.Out.Share}
	return cmp.Or(err, laws.Monotone(using, laws.Share[resources]{Using: more, Share: grown.Share}, cmp.Less))
}

// The next two laws compare shares alone, since upstream may name another of
// several tied scalars each time that it is asked.

func shareIsScaleFree(t *shareTrial) error {
	name, factor := drawShareName(t), float64(int64(1)<<t.Draw().Int(1, 20))
	total, listed := t.In.Total[name]
	t.Assume(listed && exact(t.In.Total, t.In.Allocated))
	return t.CloseOn(fmt.Sprintf("with %q scaled by %v", name, factor), drfref.ShareIn{
		Total:     lists.With(t.In.Total, name, total*factor),
		Allocated: lists.With(t.In.Allocated, name, t.In.Allocated[name]*factor),
	}, sameShare)
}

func shareIgnoresZeros(t *shareTrial) error {
	padded := sum(t.In.Allocated, drawZeros(t.Draw(), lists.Keys(t.In.Total)))
	return t.CloseOn("with zeros written out", drfref.ShareIn{Total: t.In.Total, Allocated: padded}, sameShare)
}

func sameShare(in drfref.ShareIn, got, want drfref.ShareOut) error {
	if isScalar(got.Dominant) && isScalar(want.Dominant) {
		got.Dominant = want.Dominant
	}
	return family.Identical(in, got, want)
}

// sides takes the input of an order apart and puts it together, so that both
// orders share their laws. A job is a namespace without a weight.
type sides[In any] struct {
	split func(In) drfref.NamespaceOrderIn
	join  func(drfref.NamespaceOrderIn) In
}

var jobSides = sides[drfref.JobOrderIn]{
	split: func(in drfref.JobOrderIn) drfref.NamespaceOrderIn {
		return drfref.NamespaceOrderIn{Total: in.Total, Left: drfref.Namespace{Allocated: in.Left}, Right: drfref.Namespace{Allocated: in.Right}}
	},
	join: func(in drfref.NamespaceOrderIn) drfref.JobOrderIn {
		return drfref.JobOrderIn{Total: in.Total, Left: in.Left.Allocated, Right: in.Right.Allocated}
	},
}

var namespaceSides = sides[drfref.NamespaceOrderIn]{
	split: func(in drfref.NamespaceOrderIn) drfref.NamespaceOrderIn { return in },
	join:  func(in drfref.NamespaceOrderIn) drfref.NamespaceOrderIn { return in },
}

func (s sides[In]) laws() []family.Law[In, drfref.OrderOut] {
	return []family.Law[In, drfref.OrderOut]{
		{Name: "drf.weak_order", Says: "The order is antisymmetric and transitive, ties included.", Check: s.isWeak},
		zeroPadding[In, drfref.OrderOut](func(In) bool { return true }, s.names, s.pad),
	}
}

func (s sides[In]) names(in In) []string {
	pair := s.split(in)
	return lists.Keys(pair.Total, pair.Left.Allocated, pair.Right.Allocated)
}

func (s sides[In]) pad(in In, pad func(resources) resources) In {
	pair := s.split(in)
	pair.Left.Allocated, pair.Right.Allocated = pad(pair.Left.Allocated), pad(pair.Right.Allocated)
	return s.join(pair)
}

// isWeak tries a third holding that continues the step from left to right, which
// is what exposes a tolerance, or else one that mixes the two.
func (s sides[In]) isWeak(t *family.Trial[In, drfref.OrderOut]) error {
	pair := s.split(t.In)
	third := drfref.Namespace{Allocated: resources{}, Weight: pair.Right.Weight}
	continues := t.Draw().Bool()
	for _, name := range s.names(t.In) {
		left, right := pair.Left.Allocated[name], pair.Right.Allocated[name]
		if third.Allocated[name] = draw.OneOf(t.Draw(), left, right); continues {
			third.Allocated[name] = min(max(right+(right-left), 0), math.MaxFloat64)
		}
	}
	return laws.WeakOrder(pair.Left, pair.Right, third, t.Out.Order, func(left, right drfref.Namespace) int {
		return t.MustAsk(s.join(drfref.NamespaceOrderIn{Total: pair.Total, Left: left, Right: right})).Order
	})
}

var weightLaw = family.Law[drfref.NamespaceOrderIn, drfref.OrderOut]{
	Name: "drf.weight_monotone", Says: "Raising a weight never moves a namespace later.", Check: weightIsMonotone,
}

func weightIsMonotone(t *family.Trial[drfref.NamespaceOrderIn, drfref.OrderOut]) error {
	in := t.In
	weight := t.Draw().Int64(*cmp.Or(in.Left.Weight, ptr.To[int64](1)), math.MaxInt64)
	in.Left.Weight = &weight
	raised := t.MustAsk(in)
	t.Assert(raised.Order <= t.Out.Order, "with a left weight of %d, the order is %d", weight, raised.Order)
	return nil
}
