package volcano

import (
	"cmp"
	"fmt"
	"maps"
	"math"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
	"github.com/schedkern/schedkern/props/draw"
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

func newDenseTree(in hdrfIn) denseTree {
	dense := newDensifier(in.Total, len(in.Queues)+len(in.Jobs))
	tree := denseTree{densifier: dense, total: dense.vector(in.Total)}
	tree.queues = lists.Map(in.Queues, func(q volcanoref.Queue) volcano.Queue { return volcano.Queue(q) })
	tree.jobs = lists.Map(in.Jobs, func(job volcanoref.Job) volcano.Job {
		return volcano.Job{Queue: job.Queue, Allocated: dense.vector(job.Allocated), Request: dense.vector(job.Request)}
	})
	return tree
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
	tree := newDenseTree(in)
	h, err := volcano.NewHierarchy(tree.total, tree.queues, tree.jobs, set)
	if err := cmp.Or(tree.err, err); err != nil {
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
	tree := newDenseTree(t.In)
	last := len(tree.jobs) - 1
	late := tree.jobs[last]
	tree.jobs[last] = volcano.Job{Queue: late.Queue}
	h, err := volcano.NewHierarchy(tree.total, tree.queues, tree.jobs, set)
	t.Require(cmp.Or(tree.err, err))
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

const mostHeld = volcano.MaxHierarchyAmount

func drawHDRF(s *draw.Source) hdrfIn {
	total, resources := drawTotal(s, mostHeld)
	// In an even case the queues hold much the same, so that weights decide.
	even := s.Chance(0.3)
	in := hdrfIn{Total: total, Queues: drawQueues(s, even)}
	var first volcanoref.Resources
	in.Jobs = draw.List(s, 1, longest(resources), func(j int) volcanoref.Job {
		job := volcanoref.Job{Queue: s.Index(len(in.Queues))}
		job.Allocated = draw.Map(s, resources, func(string) int64 { return s.Int64(0, mostHeld) })
		if j == 0 {
			first = job.Allocated
		}
		if s.Chance(0.9) && even {
			job.Queue, job.Allocated = len(in.Queues)-1-j%len(in.Queues), maps.Clone(first)
		}
		job.Request = drawRequest(s, resources, job.Allocated)
		return job
	})
	if s.Chance(0.6) {
		makeRoom(s, in, resources)
	}
	in.Pairs = draw.List(s, 0, 300, func(int) [2]int { return [2]int{drawPresent(s, in), drawPresent(s, in)} })
	return in
}

func drawQueues(s *draw.Source, even bool) []volcanoref.Queue {
	const anywhere, flat, deep = 0, 1, 2
	shape, step := draw.OneOf(s, anywhere, flat, anywhere, deep), draw.OneOf(s, 1, 0.25, 0x1p-30, 0x1p-52)
	weight := func() float64 {
		if even {
			return 1 + float64(float64(s.Index(4))*step)
		}
		return drawWeight(s)
	}
	below := draw.List(s, 0, 300, func(i int) volcanoref.Queue {
		parent := s.Index(i + 1)
		if s.Chance(0.8) {
			parent = [...]int{anywhere: parent, flat: 0, deep: i}[shape]
		}
		return volcanoref.Queue{Parent: parent, Weight: weight()}
	})
	return append([]volcanoref.Queue{{Parent: -1, Weight: weight()}}, below...)
}

func drawWeight(s *draw.Source) float64 {
	return s.Float(0, draw.OneOf(s, 1, 4, 4, 100, math.MaxFloat64))
}

// drawRequest mostly asks for more than the job holds, in every resource but one
// at most. Independent amounts would saturate nearly every job that has several.
func drawRequest(s *draw.Source, resources []string, held volcanoref.Resources) volcanoref.Resources {
	independent, met := s.Chance(0.15), s.Index(3*len(resources)+1)
	return draw.Map(s, resources, func(r string) int64 {
		amount := s.Int64(0, mostHeld)
		switch {
		case independent:
			return amount
		case met < len(resources) && r == resources[met]:
			return held[r]
		}
		return min(held[r]+1+amount, mostHeld)
	})
}

// makeRoom raises the totals above what the jobs hold, except that it may leave
// one resource used up exactly.
func makeRoom(s *draw.Source, in hdrfIn, resources []string) {
	usedUp := s.Index(3*len(resources) + 1)
	for i, r := range resources {
		total := in.Total[r] + 1
		if i == usedUp {
			total = 0
		}
		for _, job := range in.Jobs {
			total = min(total+job.Allocated[r], mostHeld)
		}
		in.Total[r] = total
	}
}

// drawPresent draws the queue of a job, or one above it.
func drawPresent(s *draw.Source, in hdrfIn) int {
	q := in.Jobs[s.Index(len(in.Jobs))].Queue
	for up := draw.OneOf(s, 0, 0, 0, 1, 2); up > 0 && in.Queues[q].Parent > 0; up-- {
		q = in.Queues[q].Parent
	}
	return q
}
