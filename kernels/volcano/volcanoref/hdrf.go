package volcanoref

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// HDRFIn is the input of volcano.hdrf.
type HDRFIn struct {
	Total  Resources `json:"total"`
	Queues []Queue   `json:"queues"`
	Jobs   []Job     `json:"jobs"`
	Pairs  [][2]int  `json:"pairs"`
}

// A Queue is a node of the hierarchy. The root comes first and has parent -1.
type Queue struct {
	Parent int     `json:"parent"`
	Weight float64 `json:"weight"`
}

// A Job holds and asks for resources in one queue.
type Job struct {
	Queue     int       `json:"queue"`
	Allocated Resources `json:"allocated"`
	Request   Resources `json:"request"`
}

// HDRFOut is the answer of volcano.hdrf.
type HDRFOut struct {
	Share        []float64 `json:"share"`         // by queue
	Saturated    []bool    `json:"saturated"`     // by queue
	JobSaturated []bool    `json:"job_saturated"` // by job
	Order        []int     `json:"order"`         // by pair
}

// A node is a job or a queue, as its parent sees it.
type node struct {
	vector    map[string]float64
	share     float64
	saturated bool
}

// HDRF computes every queue's hierarchical dominant share, and orders the pairs.
func HDRF(in HDRFIn) (HDRFOut, error) {
	if err := in.check(); err != nil {
		return HDRFOut{}, err
	}
	var out HDRFOut
	exhausted := in.exhausted()
	jobsIn := make([][]*node, len(in.Queues))
	for _, job := range in.Jobs {
		n := jobNode(job, in.Total, exhausted)
		jobsIn[job.Queue] = append(jobsIn[job.Queue], n)
		out.JobSaturated = append(out.JobSaturated, n.saturated)
	}

	out.Share, out.Saturated = make([]float64, len(in.Queues)), make([]bool, len(in.Queues))
	present := make([]bool, len(in.Queues))
	queuesIn := make([][]*node, len(in.Queues))
	for i, q := range slices.Backward(in.Queues) {
		slices.Reverse(queuesIn[i]) // they were gathered last first
		children := slices.Concat(queuesIn[i], jobsIn[i])
		queuesIn[i], jobsIn[i] = nil, nil // or a deep tree would keep every vector
		if len(children) == 0 {
			continue
		}
		n := queueNode(children, in.Total)
		present[i], out.Share[i], out.Saturated[i] = true, n.share, n.saturated
		if i > 0 {
			queuesIn[q.Parent] = append(queuesIn[q.Parent], n)
		}
	}

	if err := in.checkPairs(present); err != nil {
		return HDRFOut{}, err
	}
	for _, pair := range in.Pairs {
		out.Order = append(out.Order, order(in.Queues, out, pair[0], pair[1]))
	}
	return out, nil
}

func (in HDRFIn) check() error {
	const most = 1 << 53
	if err := checkSize(in.Total, len(in.Queues), len(in.Jobs)); err != nil {
		return err
	}
	if err := checkAmounts(in.Total, most, in.Total); err != nil {
		return fmt.Errorf("total: %w", err)
	}
	for i, q := range in.Queues {
		if i == 0 && q.Parent != -1 || i > 0 && (q.Parent < 0 || q.Parent >= i) {
			return fmt.Errorf("queue %d: %w: parent %d: want -1 for the first queue and an earlier queue for the rest", i, kernels.ErrOutOfRange, q.Parent)
		}
		if q.Weight < 0 || math.IsNaN(q.Weight) || math.IsInf(q.Weight, 0) {
			return fmt.Errorf("queue %d: %w: weight %v", i, kernels.ErrOutOfRange, q.Weight)
		}
	}
	if len(in.Jobs) == 0 {
		return fmt.Errorf("%w: no job", kernels.ErrOutOfRange)
	}
	for j, job := range in.Jobs {
		if job.Queue < 0 || job.Queue >= len(in.Queues) {
			return fmt.Errorf("job %d: %w: no queue %d", j, kernels.ErrOutOfRange, job.Queue)
		}
		if err := checkAmounts(in.Total, most, job.Allocated, job.Request); err != nil {
			return fmt.Errorf("job %d: %w", j, err)
		}
	}
	return nil
}

func (in HDRFIn) checkPairs(present []bool) error {
	depth := make([]int, len(in.Queues))
	for i := 1; i < len(depth); i++ {
		depth[i] = depth[in.Queues[i].Parent] + 1
	}
	steps := 0
	for k, pair := range in.Pairs {
		for _, q := range pair {
			if q < 0 || q >= len(present) || !present[q] {
				return fmt.Errorf("pair %d: %w: queue %d is unknown or absent", k, kernels.ErrOutOfRange, q)
			}
			steps += depth[q]
		}
		if steps > MaxSteps {
			return fmt.Errorf("%w: the depths of the pairs sum to more than MaxSteps (%d)", kernels.ErrTooLarge, MaxSteps)
		}
	}
	return nil
}

func (in HDRFIn) exhausted() map[string]bool {
	held := make(Resources)
	for _, job := range in.Jobs {
		for r, amount := range job.Allocated {
			held[r] = min(held[r]+amount, in.Total[r]) // more would tell nothing, and could overflow
		}
	}
	exhausted := make(map[string]bool)
	for r, total := range in.Total {
		exhausted[r] = held[r] == total
	}
	return exhausted
}

func jobNode(job Job, total Resources, exhausted map[string]bool) *node {
	n := &node{vector: make(map[string]float64)}
	for r, held := range job.Allocated {
		n.vector[r] = float64(held)
		if wanted := job.Request[r]; held > 0 && wanted > 0 && (held >= wanted || exhausted[r]) {
			n.saturated = true
		}
	}
	n.share = share(n.vector, total)
	return n
}

func queueNode(children []*node, total Resources) *node {
	n := &node{vector: make(map[string]float64), saturated: true}
	least := 1.0
	for _, child := range children {
		n.saturated = n.saturated && child.saturated
		if !child.saturated && child.share > 0 {
			least = min(least, child.share)
		}
	}
	for _, child := range children {
		if child.share == 0 {
			continue
		}
		for r, amount := range child.vector {
			if !child.saturated {
				amount = float64(amount * (least / child.share))
			}
			n.vector[r] += amount
		}
	}
	n.share = share(n.vector, total)
	return n
}

func share(vector map[string]float64, total Resources) float64 {
	greatest := 0.0
	for r, amount := range vector {
		if total[r] > 0 {
			greatest = max(greatest, amount/float64(total[r]))
		}
	}
	return greatest
}

func order(queues []Queue, state HDRFOut, a, b int) int {
	pathA, pathB := pathTo(queues, a), pathTo(queues, b)
	for depth := range min(len(pathA), len(pathB)) {
		x, y := pathA[depth], pathB[depth]
		switch {
		case !state.Saturated[x] && state.Saturated[y]:
			return -1
		case state.Saturated[x] && !state.Saturated[y]:
			return 1
		}
		if c := cmp.Compare(state.Share[x]/max(queues[x].Weight, 1), state.Share[y]/max(queues[y].Weight, 1)); c != 0 {
			return c
		}
	}
	return 0
}

// pathTo lists the queues from the root down to q.
func pathTo(queues []Queue, q int) []int {
	var path []int
	for ; q != -1; q = queues[q].Parent {
		path = append(path, q)
	}
	slices.Reverse(path)
	return path
}
