package volcano

import (
	"fmt"
	"slices"
)

// sameUpToRounding compares two answers that may have summed children in
// different orders. They may disagree on a pair only if rounding decides it.
func sameUpToRounding(in hdrfIn, got, want hdrfOut, tolerance float64) error {
	if err := sameState(got, want, tolerance); err != nil {
		return err
	}
	if len(got.Order) != len(want.Order) {
		return fmt.Errorf("%d pairs are ordered, want %d", len(got.Order), len(want.Order))
	}
	unsteady := unsteadyQueues(in)
	for k, order := range got.Order {
		if order != want.Order[k] && !slices.Contains(possibleOrders(in, want, unsteady, in.Pairs[k]), order) {
			return fmt.Errorf("the pair %v has the order %d, want %d", in.Pairs[k], order, want.Order[k])
		}
	}
	return nil
}

// unsteadyQueues marks the queues whose share can depend on the order of a sum.
// That takes three terms, in the queue or below it: a + b is b + a.
func unsteadyQueues(in hdrfIn) []bool {
	terms, unsteady := make([]int, len(in.Queues)), make([]bool, len(in.Queues))
	for _, job := range in.Jobs {
		if plainShare(in.Total, job.Allocated) > 0 {
			terms[job.Queue]++
		}
	}
	for i, q := range slices.Backward(in.Queues) {
		unsteady[i] = unsteady[i] || terms[i] >= 3
		if i > 0 && terms[i] > 0 {
			terms[q.Parent]++
			unsteady[q.Parent] = unsteady[q.Parent] || unsteady[i]
		}
	}
	return unsteady
}

// possibleOrders lists what a pair can be given when unsteady shares move
// within their tolerance.
func possibleOrders(in hdrfIn, state hdrfOut, unsteady []bool, pair [2]int) (orders []int) {
	key := func(q int) float64 { return state.Share[q] / max(in.Queues[q].Weight, 1) }
	left, right := pathFromRoot(in, pair[0]), pathFromRoot(in, pair[1])
	for depth := range min(len(left), len(right)) {
		switch a, b := left[depth], right[depth]; {
		case a == b:
		case state.Saturated[a] && !state.Saturated[b]:
			return append(orders, 1)
		case state.Saturated[b] && !state.Saturated[a]:
			return append(orders, -1)
		case (unsteady[a] || unsteady[b]) && near(key(a), key(b), 2*shareTolerance):
			orders = append(orders, -1, 1)
		case key(a) > key(b):
			return append(orders, 1)
		case key(a) < key(b):
			return append(orders, -1)
		}
	}
	return append(orders, 0)
}

func pathFromRoot(in hdrfIn, q int) (path []int) {
	for ; q >= 0; q = in.Queues[q].Parent {
		path = append(path, q)
	}
	slices.Reverse(path)
	return path
}
