package drfref

import "cmp"

// ShareIn is the input of drf.share.
type ShareIn struct {
	Total     Resources `json:"total"`
	Allocated Resources `json:"allocated"`
}

// ShareOut is the answer of drf.share. Dominant is empty if the share is 0.
type ShareOut struct {
	Share    float64 `json:"share"`
	Dominant string  `json:"dominant"`
}

// Share returns the largest fraction of any resource that is allocated.
func Share(in ShareIn) (ShareOut, error) { return Volcano2020.Share(in) }

// Share is the function [Share] under the rule.
func (rule Rule) Share(in ShareIn) (ShareOut, error) {
	if err := checkVectors(in.Total, in.Allocated); err != nil {
		return ShareOut{}, err
	}
	out := rule.dominantShare(in.Total, in.Allocated)
	if err := checkShares(out.Share); err != nil {
		return ShareOut{}, err
	}
	return out, nil
}

func (rule Rule) dominantShare(total, held Resources) ShareOut {
	var out ShareOut
	for _, name := range []string{cpu, memory} {
		if r := rule.ratio(held[name], total[name]); r > out.Share {
			out = ShareOut{r, name}
		}
	}
	for name := range total {
		r := rule.ratio(held[name], total[name])
		winsTie := isScalar(out.Dominant) && name < out.Dominant
		if r > out.Share || r == out.Share && winsTie {
			out = ShareOut{r, name}
		}
	}
	return out
}

func (rule Rule) share(total, held Resources) float64 { return rule.dominantShare(total, held).Share }

func (rule Rule) weightedShare(total, held Resources, weight int64) float64 {
	if weight == 0 {
		weight = 1
	}
	return rule.share(total, held) / float64(weight)
}

// JobOrderIn is the input of drf.job_order: the holdings of two jobs.
type JobOrderIn struct {
	Total Resources `json:"total"`
	Left  Resources `json:"left"`
	Right Resources `json:"right"`
}

// OrderOut is the answer of both orders: -1 if the left is served first, 1 if
// the right is, and 0 on a tie.
type OrderOut struct {
	Order int `json:"order"`
}

// JobOrder compares two jobs by share.
func JobOrder(in JobOrderIn) (OrderOut, error) {
	if err := checkVectors(in.Total, in.Left, in.Right); err != nil {
		return OrderOut{}, err
	}
	return OrderOut{cmp.Compare(Volcano2020.share(in.Total, in.Left), Volcano2020.share(in.Total, in.Right))}, nil
}

// NamespaceOrderIn is the input of drf.namespace_order.
type NamespaceOrderIn struct {
	Total Resources `json:"total"`
	Left  Namespace `json:"left"`
	Right Namespace `json:"right"`
}

// A Namespace is a holding with a weight, which counts as 1 if it is absent or 0.
type Namespace struct {
	Allocated Resources `json:"allocated"`
	Weight    *int64    `json:"weight,omitzero"`
}

// NamespaceOrder compares two namespaces by weighted share.
func NamespaceOrder(in NamespaceOrderIn) (OrderOut, error) {
	leftWeight, rightWeight := in.Left.weight(), in.Right.weight()
	err := cmp.Or(
		checkVectors(in.Total, in.Left.Allocated, in.Right.Allocated),
		checkWeight(leftWeight),
		checkWeight(rightWeight),
	)
	if err != nil {
		return OrderOut{}, err
	}
	left := Volcano2020.weightedShare(in.Total, in.Left.Allocated, leftWeight)
	right := Volcano2020.weightedShare(in.Total, in.Right.Allocated, rightWeight)
	return OrderOut{cmp.Compare(left, right)}, nil
}

func (n Namespace) weight() int64 {
	if n.Weight == nil {
		return 1
	}
	return *n.Weight
}
