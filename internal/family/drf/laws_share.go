package drf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
	"github.com/schedkern/schedkern/props/draw"
)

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
