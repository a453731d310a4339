package volcano

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/volcano/internal/volcanoasm"
)

// NewHierarchy returns a Hierarchy of the queues and at least one job, as
// [Hierarchy.Load] takes them. It keeps none of its arguments.
func NewHierarchy(total []int64, queues []Queue, jobs []Job, set isa.Set) (*Hierarchy, error) {
	set, err := set.Resolve()
	if err != nil {
		return nil, err
	}
	h := &Hierarchy{set: set}
	if err := h.Reset(total, queues, jobs); err != nil {
		return nil, err
	}
	return h, nil
}

// Reset is [Hierarchy.Load] from slices, except that it needs at least one job,
// and that a refusal leaves h as it was.
func (h *Hierarchy) Reset(total []int64, queues []Queue, jobs []Job) error {
	if err := checkTotal(total, len(queues), len(jobs)); err != nil {
		return err
	}
	for i, q := range queues {
		if err := q.check(i); err != nil {
			return fmt.Errorf("queue %d: %w", i, err)
		}
	}
	if len(jobs) == 0 {
		return fmt.Errorf("%w: no job", kernels.ErrOutOfRange)
	}
	for j := range jobs {
		if err := jobs[j].check(len(queues), len(total)); err != nil {
			return fmt.Errorf("job %d: %w", j, err)
		}
	}
	return h.Load(total, len(queues), func(i int) (Queue, error) { return queues[i], nil }, len(jobs), func(j int) (Job, error) { return jobs[j], nil })
}

// Load replaces the total, the queues and the jobs, and computes all shares.
// Amounts run from 0 to [MaxHierarchyAmount]. It refuses with [kernels.ErrOutOfRange],
// or past a limit with [kernels.ErrTooLarge], and then has no queues or jobs.
func (h *Hierarchy) Load(total []int64, queues int, queue func(i int) (Queue, error), jobs int, job func(j int) (Job, error)) error {
	h.set, _ = h.set.Resolve() // only NewHierarchy can be given a set that fails
	err := checkTotal(total, queues, jobs)
	if err == nil {
		h.resize(total, queues, jobs)
		err = h.loadItems(queue, job)
	}
	if err != nil {
		h.resize(nil, 0, 0)
	}
	h.layOut()
	return err
}

// SetQueue replaces a queue's weight and parent. A new parent recomputes the whole
// tree. It refuses an unknown or invalid queue with [kernels.ErrOutOfRange].
func (h *Hierarchy) SetQueue(queue int, q Queue) error {
	if uint(queue) >= uint(len(h.tree.Branches)) {
		return fmt.Errorf("%w: no queue %d", kernels.ErrOutOfRange, queue)
	}
	before := h.tree.Branches[queue].Parent
	if err := h.storeQueue(queue, q); err != nil {
		return fmt.Errorf("queue %d: %w", queue, err)
	}
	if q.Parent != int(before) {
		h.layOut()
	}
	return nil
}

// SetJob replaces a job. That costs as much as one event, unless the job changes
// its queue, which recomputes the whole tree. It refuses an unknown or invalid job
// with [kernels.ErrOutOfRange].
func (h *Hierarchy) SetJob(job int, j Job) error {
	if uint(job) >= uint(len(h.jobs)) {
		return fmt.Errorf("%w: no job %d", kernels.ErrOutOfRange, job)
	}
	before := h.jobs[job].queue
	if err := h.storeJob(job, &j); err != nil {
		return fmt.Errorf("job %d: %w", job, err)
	}
	switch {
	case j.Queue != int(before):
		h.layOut()
	case h.findExhausted() != h.exhausted:
		h.recomputeAll()
	default:
		h.recomputePath(job)
	}
	return nil
}

func checkTotal(total []int64, queues, jobs int) error {
	if err := checkSize(len(total), queues, jobs); err != nil {
		return err
	}
	if !validVector(total, len(total), MaxHierarchyAmount) {
		return badVector("total", len(total), MaxHierarchyAmount)
	}
	return nil
}

func (q Queue) check(i int) error {
	if q.Parent >= i || q.Parent < min(i-1, 0) {
		return fmt.Errorf("%w: parent %d: want -1 for the first queue and an earlier queue for the rest", kernels.ErrOutOfRange, q.Parent)
	}
	if !(q.Weight >= 0 && q.Weight <= math.MaxFloat64) {
		return fmt.Errorf("%w: weight %v", kernels.ErrOutOfRange, q.Weight)
	}
	return nil
}

func (j *Job) check(queues, width int) error {
	if uint(j.Queue) >= uint(queues) {
		return fmt.Errorf("%w: no queue %d", kernels.ErrOutOfRange, j.Queue)
	}
	if !validVector(j.Allocated, width, MaxHierarchyAmount) || !validVector(j.Request, width, MaxHierarchyAmount) {
		return badVector("allocation or request", width, MaxHierarchyAmount)
	}
	return nil
}

// resize takes the total, and makes room for queues and for jobs that hold nothing.
func (h *Hierarchy) resize(total []int64, queues, jobs int) {
	t, width := &h.tree, len(total)
	t.Divisors = scratch.Resized(t.Divisors, max((width+3)/4, 1))
	for r := range 4 * len(t.Divisors) {
		t.Divisors[r/4][r%4] = math.Inf(1)
		if amount := amountAt(total, r); amount > 0 {
			t.Divisors[r/4][r%4] = float64(amount)
		}
	}
	h.supply = scratch.Zeroed(h.supply, width)
	for r, amount := range total {
		h.supply[r].add(-amount)
	}
	h.jobs, h.holdings = scratch.Resized(h.jobs, jobs), scratch.Zeroed(h.holdings, jobs*width)
	// Absent queues get a node too, so that none allocates by becoming present.
	t.Branches, t.Nodes = scratch.Resized(t.Branches, queues), scratch.Resized(t.Nodes, queues+jobs)
	t.Vectors = scratch.Zeroed(t.Vectors, len(t.Nodes)*len(t.Divisors))
}

func (h *Hierarchy) loadItems(queue func(i int) (Queue, error), job func(j int) (Job, error)) error {
	for i := range h.tree.Branches {
		q, err := queue(i)
		if err == nil {
			err = h.storeQueue(i, q)
		}
		if err != nil {
			return fmt.Errorf("queue %d: %w", i, err)
		}
	}
	for i := range h.jobs {
		j, err := job(i)
		if err == nil {
			err = h.storeJob(i, &j)
		}
		if err != nil {
			return fmt.Errorf("job %d: %w", i, err)
		}
	}
	return nil
}

func (h *Hierarchy) storeQueue(i int, q Queue) error {
	if err := q.check(i); err != nil {
		return err
	}
	h.tree.Branches[i].Weight, h.tree.Branches[i].Parent = max(q.Weight, 1), int32(q.Parent)
	return nil
}

func (h *Hierarchy) storeJob(i int, j *Job) error {
	if err := j.check(len(h.tree.Branches), len(h.supply)); err != nil {
		return err
	}
	h.jobs[i].queue = int32(j.Queue)
	holdings := h.holdingsOf(i)
	for r := range holdings {
		held := amountAt(j.Allocated, r)
		h.supply[r].add(held - holdings[r].held)
		holdings[r] = holding{held, amountAt(j.Request, r)}
	}
	return nil
}

// layOut gives the jobs and queues their nodes, and computes all shares.
func (h *Hierarchy) layOut() {
	h.countChildren()
	h.placeNodes()
	h.recomputeAll()
}

// countChildren finds each queue's depth, and how many jobs and present queues lie
// directly under it.
func (h *Hierarchy) countChildren() {
	branches := h.tree.Branches
	for i, q := range branches {
		branches[i] = volcanoasm.Branch{Weight: q.Weight, Parent: q.Parent}
		if i > 0 {
			branches[i].Depth = branches[q.Parent].Depth + 1
		}
	}
	for _, job := range h.jobs {
		branches[job.queue].Children++
	}
	for i, q := range slices.Backward(branches) {
		if i > 0 && q.Children > 0 {
			branches[q.Parent].Children++
		}
	}
}

// placeNodes gives each queue a run of nodes for its children, after node 0,
// the root. It fills the runs from the back: jobs first, then queues.
func (h *Hierarchy) placeNodes() {
	branches, end := h.tree.Branches, int32(1)
	for i := range branches {
		end += branches[i].Children
		branches[i].First = end
	}
	for j, job := range slices.Backward(h.jobs) {
		branches[job.queue].First--
		h.jobs[j].node = branches[job.queue].First
	}
	for i := len(branches) - 1; i > 0; i-- {
		if q := &branches[i]; q.Children > 0 {
			branches[q.Parent].First--
			q.Node = branches[q.Parent].First
		}
	}
}
