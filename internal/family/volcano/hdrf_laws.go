package volcano

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

type hdrfTrial = family.Trial[hdrfIn, hdrfOut]

var hdrfLaws = []family.Law[hdrfIn, hdrfOut]{
	{Name: "volcano.at_most_plain_share", Says: "A queue's share is at most that of all it holds, and equal to it if the queue is saturated.", Check: atMostPlainShare},
	{Name: "volcano.saturated_by_jobs", Says: "A queue is saturated exactly when it has jobs in or below it, and they all are.", Check: saturatedByJobs},
	{Name: "volcano.consistent_order", Says: "The order is antisymmetric, coming first is transitive, and so are ties at one depth.", Check: consistentOrder},
	{Name: "volcano.weights_only_order", Says: "Weights affect nothing but the order.", Check: weightsOnlyOrder},
	{Name: "volcano.any_unit", Says: "Doubling every amount changes nothing.", Check: anyUnit},
}

func plainShare[Amount int64 | float64](total volcanoref.Resources, held map[string]Amount) (share float64) {
	for r, amount := range held {
		if total[r] > 0 {
			share = max(share, float64(amount)/float64(total[r]))
		}
	}
	return share
}

func atMostPlainShare(t *hdrfTrial) error {
	held := lists.Make(len(t.In.Queues), func(int) map[string]float64 { return map[string]float64{} })
	for _, job := range t.In.Jobs {
		for r, amount := range job.Allocated {
			held[job.Queue][r] += float64(amount)
		}
	}
	// This sum and the answer's may each round once for every job and queue.
	slack := shareTolerance + float64(len(t.In.Jobs)+len(t.In.Queues))*0x1p-51
	for i, q := range slices.Backward(t.In.Queues) {
		share, plain := t.Out.Share[i], plainShare(t.In.Total, held[i])
		if (share > plain || t.Out.Saturated[i]) && !near(share, plain, slack) {
			return fmt.Errorf("queue %d (saturated: %t) has the share %v, and holds %v", i, t.Out.Saturated[i], share, plain)
		}
		if i > 0 {
			for r, amount := range held[i] {
				held[q.Parent][r] += amount
			}
		}
	}
	return nil
}

func saturatedByJobs(t *hdrfTrial) error {
	jobs, saturated := make([]int, len(t.In.Queues)), make([]int, len(t.In.Queues))
	for j, job := range t.In.Jobs {
		jobs[job.Queue]++
		if t.Out.JobSaturated[j] {
			saturated[job.Queue]++
		}
	}
	for i, q := range slices.Backward(t.In.Queues) {
		want := jobs[i] > 0 && saturated[i] == jobs[i]
		t.Assert(t.Out.Saturated[i] == want, "queue %d (saturated: %t) has %d jobs, of which %d are saturated", i, t.Out.Saturated[i], jobs[i], saturated[i])
		if i > 0 {
			jobs[q.Parent] += jobs[i]
			saturated[q.Parent] += saturated[i]
		}
	}
	return nil
}

// consistentOrder asks for all pairs among a few queues in one case, so that
// they are ordered by the same shares.
func consistentOrder(t *hdrfTrial) error {
	const few = 5
	queues := lists.Make(few, func(int) int { return drawPresent(t.Draw(), t.In) })
	depths := lists.Map(queues, func(q int) int { return len(pathFromRoot(t.In, q)) })
	in := t.In
	in.Pairs = lists.Make(few*few, func(k int) [2]int { return [2]int{queues[k/few], queues[k%few]} })
	out := t.MustAsk(in)
	t.Assert(len(out.Order) == len(in.Pairs), "of %d pairs, %d are ordered", len(in.Pairs), len(out.Order))
	names := lists.Map(queues, func(q int) string { return "queue " + strconv.Itoa(q) })
	says := func(a, b int) laws.Comparison {
		return laws.Comparison{A: names[a], B: names[b], Sign: out.Order[a*few+b]}
	}
	for k := range few * few * few {
		a, b, c := k/few/few, k/few%few, k%few
		ab, bc := says(a, b), says(b, c)
		t.Require(laws.Antisymmetric(ab, says(b, a)))
		if level := depths[a] == depths[b] && depths[b] == depths[c]; ab.Sign == bc.Sign && (ab.Sign != 0 || level) {
			t.Require(laws.Transitive(ab, bc, says(a, c)))
		}
	}
	return nil
}

func weightsOnlyOrder(t *hdrfTrial) error {
	in := t.In
	in.Queues = lists.Edited(in.Queues, func(q *volcanoref.Queue) { q.Weight = drawWeight(t.Draw()) })
	return t.CloseOn("with other weights", in, func(_ hdrfIn, got, want hdrfOut) error { return sameState(got, want, 2*shareTolerance) })
}

func anyUnit(t *hdrfTrial) error {
	doubled := func(v volcanoref.Resources) volcanoref.Resources {
		t.Assume(!lists.AnyValue(func(amount int64) bool { return 2*amount > mostHeld }, v))
		return lists.ToMap(lists.Keys(v), func(r string) (string, int64) { return r, 2 * v[r] })
	}
	in := hdrfIn{Total: doubled(t.In.Total), Queues: t.In.Queues, Pairs: t.In.Pairs}
	in.Jobs = lists.Edited(t.In.Jobs, func(job *volcanoref.Job) { job.Allocated, job.Request = doubled(job.Allocated), doubled(job.Request) })
	return t.CloseOn("with every amount doubled", in, func(_ hdrfIn, got, want hdrfOut) error {
		return sameUpToRounding(in, got, want, 2*shareTolerance)
	})
}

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
