package kube

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

// A Pod is what preemption needs to know of a pod on a node.
type Pod struct {
	Importance
	Request   []int64
	Budgets   []int // the distinct disruption budgets that cover it, as indices
	Disrupted []int // budgets that have already counted its eviction
}

// A Node is a node with its pods, which are known by their index in the list
// that it was built from. The zero Node has no pods and no room.
type Node struct {
	allocatable, requested []int64 // by column; requested is the sum over all pods
	maxPods                int64

	class, start []uint64 // each pod's rank
	bottom       uint64   // the greatest depth of a pod
	requests     []int64  // column by column, and last a column of ones for the pod count

	draws   []draw // by budget, then by pod
	budgets []span // the part of draws for each budget that has any
	named   int    // one more than the highest budget that a pod names
	spare   []int
}

// A draw says that a pod's eviction counts against a budget.
type draw struct{ budget, pod int32 }

type span struct{ start, end int }

// NewNode returns a node that has room for maxPods pods, with copies of the
// pods that it runs. They may overcommit it, but each resource's sum must fit
// an int64.
//
// It refuses a bad amount, sum or budget with [kernels.ErrOutOfRange], and more
// than [kernels.MaxResources], [kernels.MaxItems] pods or [MaxCells] with
// [kernels.ErrTooLarge].
func NewNode(allocatable []int64, maxPods int64, pods []Pod) (*Node, error) {
	n := new(Node)
	if err := n.Reset(allocatable, maxPods, pods); err != nil {
		return nil, err
	}
	return n, nil
}

// Reset is [NewNode] in the memory that n already has.
func (n *Node) Reset(allocatable []int64, maxPods int64, pods []Pod) error {
	columns := len(allocatable)
	for i := range pods {
		columns = max(columns, len(pods[i].Request))
	}
	if err := cmp.Or(checkColumns(columns), checkItems(len(pods), "pods"), checkAmounts(allocatable, "allocatable")); err != nil {
		return err
	}
	if columns*len(pods) > MaxCells {
		return fmt.Errorf("%w: more than MaxCells (%d) amounts in all pods", kernels.ErrTooLarge, MaxCells)
	}
	if maxPods < 0 {
		return fmt.Errorf("%w: room for %d pods", kernels.ErrOutOfRange, maxPods)
	}
	var sums [kernels.MaxResources]int64
	for i := range pods {
		if err := cmp.Or(addRequest(&sums, pods[i].Request), n.checkBudgets(&pods[i])); err != nil {
			return fmt.Errorf("pod %d: %w", i, err)
		}
	}

	n.maxPods = maxPods
	n.allocatable = scratch.Zeroed(n.allocatable, columns)
	copy(n.allocatable, allocatable)
	n.requested = append(n.requested[:0], sums[:columns]...)
	n.setRanks(pods)
	n.setRequests(pods)
	n.setDraws(pods)
	return nil
}

func (n *Node) pods() int { return len(n.class) }

func (n *Node) rank(pod int) rank { return rank{n.class[pod], n.start[pod]} }

// column returns every pod's request of one resource. The column after the last
// resource counts pods.
func (n *Node) column(r int) []int64 { return n.requests[r*n.pods():][:n.pods()] }

func (n *Node) setRanks(pods []Pod) {
	n.class, n.start = scratch.Zeroed(n.class, len(pods)), scratch.Zeroed(n.start, len(pods))
	n.bottom = 0
	for i := range pods {
		r := pods[i].rank()
		n.class[i], n.start[i] = r.class, r.start
		n.bottom = max(n.bottom, r.depth())
	}
}

func (n *Node) setRequests(pods []Pod) {
	n.requests = scratch.Zeroed(n.requests, (len(n.allocatable)+1)*len(pods))
	for i := range pods {
		for r, amount := range pods[i].Request {
			n.column(r)[i] = amount
		}
		n.column(len(n.allocatable))[i] = 1
	}
}

func (n *Node) setDraws(pods []Pod) {
	n.draws, n.budgets, n.named = n.draws[:0], n.budgets[:0], 0
	for i := range pods {
		disrupted := n.sorted(pods[i].Disrupted)
		for _, budget := range disrupted {
			n.named = max(n.named, budget+1)
		}
		for _, budget := range pods[i].Budgets {
			n.named = max(n.named, budget+1)
			if _, counted := slices.BinarySearch(disrupted, budget); !counted {
				n.draws = append(n.draws, draw{int32(budget), int32(i)})
			}
		}
	}
	slices.SortFunc(n.draws, func(a, b draw) int { return cmp.Or(cmp.Compare(a.budget, b.budget), cmp.Compare(a.pod, b.pod)) })
	start := 0
	for i, d := range n.draws {
		if i+1 == len(n.draws) || n.draws[i+1].budget != d.budget {
			n.budgets, start = append(n.budgets, span{start, i + 1}), i+1
		}
	}
}

// sorted returns a sorted copy of budgets, valid until the next call.
func (n *Node) sorted(budgets []int) []int {
	n.spare = append(n.spare[:0], budgets...)
	slices.Sort(n.spare)
	return n.spare
}

func (n *Node) checkBudgets(pod *Pod) error {
	for _, list := range [][]int{pod.Budgets, pod.Disrupted} {
		for _, budget := range list {
			if budget < 0 || budget >= kernels.MaxItems {
				return fmt.Errorf("%w: there is no budget %d", kernels.ErrOutOfRange, budget)
			}
		}
	}
	if len(slices.Compact(n.sorted(pod.Budgets))) < len(pod.Budgets) {
		return fmt.Errorf("%w: it lists a budget twice", kernels.ErrOutOfRange)
	}
	return nil
}

func addRequest(sums *[kernels.MaxResources]int64, request []int64) error {
	if err := checkAmounts(request, "request"); err != nil {
		return err
	}
	for r, amount := range request {
		if sums[r] += amount; sums[r] < 0 {
			return fmt.Errorf("%w: the requests in column %d sum past int64", kernels.ErrOutOfRange, r)
		}
	}
	return nil
}
