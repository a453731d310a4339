package fragref

import (
	"cmp"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/exactmath"
)

// ScoreIn is the input of frag.score.
type ScoreIn struct {
	Node    Node    `json:"node"`
	Pod     Pod     `json:"pod"`
	Typical []Entry `json:"typical"`
}

// ScoreOut is the answer of frag.score.
type ScoreOut struct {
	Score int   `json:"score"`
	GPUs  []int `json:"gpus"`
}

// check returns the entries that count, or why the pod cannot go on the node.
func (in ScoreIn) check() ([]Entry, error) {
	n, p := in.Node, in.Pod
	typical, err := checkTypical(in.Typical)
	if err := cmp.Or(n.check(), p.check(), err); err != nil {
		return nil, err
	}
	switch {
	case p.Count > 1 && p.Milli < 1000:
		return nil, ErrBadPod
	case !accessible(n, p):
		return nil, ErrNoAccess
	case !fits(n, p):
		return nil, ErrNoFit
	}
	return typical, nil
}

// Score tries every placement of the pod on the node and returns the first of
// those that are worth most.
func Score(in ScoreIn) (ScoreOut, error) {
	typical, err := in.check()
	if err != nil {
		return ScoreOut{}, err
	}
	n, p := in.Node, in.Pod
	before := sumExceptSatisfied(amounts(n, typical))
	best := ScoreOut{Score: -1}
	for _, gpus := range placements(n, p) {
		after := sumExceptSatisfied(amounts(place(n, p, gpus), typical))
		if score := Worth(before - after); score > best.Score {
			best = ScoreOut{Score: score, GPUs: gpus}
		}
	}
	return best, nil
}

// Worth returns the score of a placement that lowers the fragmentation by delta.
func Worth(delta float64) int {
	return int(math.Floor((1 / (1 + exactmath.Exp(-(delta / 1000)))) * 100))
}

// placements lists the choices of GPUs for a pod that fits.
func placements(n Node, p Pod) [][]int {
	enough := []int{}
	for j, free := range n.GPUs {
		if free >= p.Milli {
			enough = append(enough, j)
		}
	}
	if p.Count == 1 && p.Milli < 1000 {
		return slices.Collect(slices.Chunk(enough, 1))
	}
	return [][]int{enough[:p.Count]}
}

func place(n Node, p Pod, gpus []int) Node {
	after := Node{CPU: n.CPU - p.CPU, GPUs: slices.Clone(n.GPUs), Model: n.Model}
	for _, j := range gpus {
		after.GPUs[j] -= p.Milli
	}
	return after
}
