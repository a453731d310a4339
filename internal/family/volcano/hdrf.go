package volcano

import (
	"cmp"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

type (
	hdrfIn  = volcanoref.HDRFIn
	hdrfOut = volcanoref.HDRFOut
)

func init() { Family.Add(HDRF) }

// HDRF defines volcano.hdrf.
var HDRF = &family.Def[hdrfIn, hdrfOut]{
	Name:      "volcano.hdrf",
	Summary:   "hierarchical dominant shares, and the order of queues",
	Reference: volcanoref.HDRF,
	Bind:      bindHDRF,
	Vector:    true,
	Generate:  drawHDRF,
	Laws:      hdrfLaws,
	Checks:    []family.Check[hdrfIn, hdrfOut]{{Of: "a Hierarchy's events", Run: checkEvents}},
	Close:     sameAnswer,
	Permits: func(in hdrfIn, got family.Answer[hdrfOut]) bool {
		want, err := volcanoref.HDRF(in)
		return err == nil && got.Refusal == "" && sameUpToRounding(in, got.Out, want, shareTolerance) == nil
	},
}

// shareTolerance is how far, relatively, the order of upstream's sums can move a share.
const shareTolerance = 1e-12

// A denseTree is a case in the form that the fast version takes.
type denseTree struct {
	*densifier
	total  []int64
	queues []volcano.Queue
	jobs   []volcano.Job
}

func newDenseTree(in hdrfIn) (denseTree, error) {
	dense, err := newDensifier(in.Total, len(in.Queues)+len(in.Jobs))
	if err != nil {
		return denseTree{}, err
	}
	tree := denseTree{densifier: dense, total: dense.vector(in.Total)}
	tree.queues = lists.Map(in.Queues, func(q volcanoref.Queue) volcano.Queue { return volcano.Queue(q) })
	tree.jobs = lists.Map(in.Jobs, func(job volcanoref.Job) volcano.Job {
		return volcano.Job{Queue: job.Queue, Allocated: dense.vector(job.Allocated), Request: dense.vector(job.Request)}
	})
	return tree, dense.err
}

// read returns the state of a hierarchy built from the tree, with the given order.
func (tree denseTree) read(h *volcano.Hierarchy, order []int) hdrfOut {
	return hdrfOut{
		Share:        lists.Make(len(tree.queues), h.QueueShare),
		Saturated:    lists.Make(len(tree.queues), h.QueueSaturated),
		JobSaturated: lists.Make(len(tree.jobs), h.JobSaturated),
		Order:        order,
	}
}

func bindHDRF(in hdrfIn, set isa.Set) (call family.Call[hdrfOut], err error) {
	tree, err := newDenseTree(in)
	if err != nil {
		return call, err
	}
	h, err := volcano.NewHierarchy(tree.total, tree.queues, tree.jobs, set)
	if err != nil {
		return call, err
	}
	order := make([]int, len(in.Pairs))
	call.Run = func() error {
		return cmp.Or(h.Reset(tree.total, tree.queues, tree.jobs), comparePairs(order, h, in.Pairs))
	}
	call.Out = func() hdrfOut { return tree.read(h, order) }
	return call, checkPairs(in, h)
}

func comparePairs(order []int, h *volcano.Hierarchy, pairs [][2]int) (err error) {
	for k := 0; k < len(pairs) && err == nil; k++ {
		order[k], err = h.CompareQueues(pairs[k][0], pairs[k][1])
	}
	return err
}

// checkEvents brings in the last job by events, and takes it out and in again.
func checkEvents(t *hdrfTrial, set isa.Set) error {
	tree, err := newDenseTree(t.In)
	t.Require(err)
	last := len(tree.jobs) - 1
	late := tree.jobs[last]
	tree.jobs[last] = volcano.Job{Queue: late.Queue}
	h, err := volcano.NewHierarchy(tree.total, tree.queues, tree.jobs, set)
	t.Require(err)
	arrive := func() error { return cmp.Or(h.SetRequest(last, late.Request), h.Allocate(last, late.Allocated)) }
	order := make([]int, len(t.In.Pairs))
	err = cmp.Or(arrive(), comparePairs(order, h, t.In.Pairs), h.Deallocate(last, late.Allocated), arrive())
	return cmp.Or(err, sameAnswer(t.In, tree.read(h, order), t.Out))
}

func sameAnswer(_ hdrfIn, got, want hdrfOut) error {
	return cmp.Or(sameState(got, want, shareTolerance), family.Same("order", got.Order, want.Order))
}

// checkPairs refuses pairs that cannot be ordered, or not within the budget.
func checkPairs(in hdrfIn, h *volcano.Hierarchy) error {
	depths, steps := []int{0}, 0
	for _, q := range in.Queues[1:] {
		depths = append(depths, depths[q.Parent]+1)
	}
	for k, pair := range in.Pairs {
		if !h.Present(pair[0]) || !h.Present(pair[1]) {
			return fmt.Errorf("%w: pair %d: a queue is unknown or absent", kernels.ErrOutOfRange, k)
		}
		if steps += depths[pair[0]] + depths[pair[1]]; steps > volcanoref.MaxSteps {
			return pastLimit("the depths of the pairs", "MaxSteps", volcanoref.MaxSteps)
		}
	}
	return nil
}

// near reports whether a and b, neither negative, are within a relative tolerance.
func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance*max(a, b) }

// sameState compares two answers in everything but the order.
func sameState(got, want hdrfOut, tolerance float64) error {
	if len(got.Share) != len(want.Share) {
		return fmt.Errorf("%d shares, want %d", len(got.Share), len(want.Share))
	}
	for i, share := range want.Share {
		if !near(got.Share[i], share, tolerance) {
			return fmt.Errorf("queue %d has the share %v, want %v", i, got.Share[i], share)
		}
	}
	return cmp.Or(family.Same("saturated", got.Saturated, want.Saturated), family.Same("job_saturated", got.JobSaturated, want.JobSaturated))
}
