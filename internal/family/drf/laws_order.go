package drf

import (
	"cmp"
	"math"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/props/draw"
)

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
	return laws.WeakOrder(pair.Left, pair.Right, third, t.Out.Order, func(left, right drfref.Namespace) (int, error) {
		out, err := t.Ask(s.join(drfref.NamespaceOrderIn{Total: pair.Total, Left: left, Right: right}))
		return out.Order, err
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
