package kube

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

// NewNode returns a node with copies of the pods, as [Node.Load] takes them.
func NewNode(allocatable []int64, maxPods int64, pods []Pod) (*Node, error) {
	n := new(Node)
	if err := n.Reset(allocatable, maxPods, pods); err != nil {
		return nil, err
	}
	return n, nil
}

// Reset is [Node.Load] from a slice, except that a refusal leaves n as it was.
func (n *Node) Reset(allocatable []int64, maxPods int64, pods []Pod) error {
	columns := len(allocatable)
	for i := range pods {
		columns = max(columns, len(pods[i].Request))
	}
	if err := cmp.Or(checkSize(columns, len(pods)), checkRoom(allocatable, maxPods)); err != nil {
		return err
	}
	var sums [kernels.MaxResources]int64
	for i := range pods {
		if err := cmp.Or(addRequest(&sums, pods[i].Request), n.checkBudgets(&pods[i])); err != nil {
			return fmt.Errorf("pod %d: %w", i, err)
		}
	}
	return n.Load(allocatable, maxPods, len(pods), func(i int) (Pod, error) { return pods[i], nil })
}

// Load makes n a node that has room for maxPods pods, and runs the given ones. They
// may overcommit it, but each resource's sum must fit an int64. Loading one node
// again is how a cluster is updated in place.
//
// It refuses a bad count, amount, sum or budget with [kernels.ErrOutOfRange], and more
// than [kernels.MaxResources], [kernels.MaxItems] pods or [MaxCells] with
// [kernels.ErrTooLarge]. The node then has no pods and no room.
func (n *Node) Load(allocatable []int64, maxPods int64, pods int, pod func(i int) (Pod, error)) error {
	err := cmp.Or(checkSize(len(allocatable), pods), checkRoom(allocatable, maxPods))
	if err == nil {
		n.resize(allocatable, maxPods, pods)
		err = n.loadPods(pod)
	}
	if err != nil {
		n.resize(nil, 0, 0)
	}
	return err
}

// resize gives n its room, and memory for its pods.
func (n *Node) resize(allocatable []int64, maxPods int64, pods int) {
	n.allocatable, n.maxPods = append(n.allocatable[:0], allocatable...), maxPods
	n.requested = scratch.Resized(n.requested, len(allocatable))
	n.pods, n.requests = scratch.Resized(n.pods, pods), scratch.Zeroed(n.requests, pods*n.width())
	n.lowest, n.earliest, n.latest = math.MaxInt32, math.MaxInt64, math.MinInt64
	n.draws, n.budgets, n.named = n.draws[:0], n.budgets[:0], 0
}

func (n *Node) loadPods(item func(i int) (Pod, error)) error {
	var sums [kernels.MaxResources]int64
	for i := range n.pods {
		pod, err := item(i)
		if err == nil {
			err = n.loadPod(i, &pod, &sums)
		}
		if err != nil {
			return fmt.Errorf("pod %d: %w", i, err)
		}
	}
	copy(n.requested, sums[:])
	for i := range n.pods {
		if !n.pods[i].Started {
			n.pods[i].Start = n.latest
		}
	}
	n.groupDraws()
	return nil
}

func (n *Node) loadPod(i int, pod *Pod, sums *[kernels.MaxResources]int64) error {
	request, columns := pod.Request, len(n.allocatable)
	if len(request) > columns {
		if err := checkSize(len(request), len(n.pods)); err != nil {
			return err
		}
		// No eviction makes room in a resource that the node lacks.
		request = request[:columns]
	}
	if err := addRequest(sums, pod.Request); err != nil {
		return err
	}
	row := n.requests[n.row(i):][:columns+1]
	for r := range request { //nolint:staticcheck // copy is slower for so few
		row[r] = request[r]
	}
	row[columns] = 1

	n.pods[i], n.lowest = pod.Importance, min(n.lowest, pod.Priority)
	if pod.Started {
		n.earliest, n.latest = min(n.earliest, pod.Start), max(n.latest, pod.Start)
	}
	if len(pod.Budgets)+len(pod.Disrupted) == 0 {
		return nil
	}
	return n.addDraws(i, pod)
}

func (n *Node) addDraws(i int, pod *Pod) error {
	if err := n.checkBudgets(pod); err != nil {
		return err
	}
	disrupted := n.sorted(pod.Disrupted)
	for _, budget := range disrupted {
		n.named = max(n.named, budget+1)
	}
	for _, budget := range pod.Budgets {
		n.named = max(n.named, budget+1)
		if _, counted := slices.BinarySearch(disrupted, budget); !counted {
			n.draws = append(n.draws, newDraw(budget, i))
		}
	}
	return nil
}

func (n *Node) groupDraws() {
	slices.Sort(n.draws)
	start := 0
	for i, d := range n.draws {
		if i+1 == len(n.draws) || n.draws[i+1].budget() != d.budget() {
			n.budgets, start = append(n.budgets, span{start, i + 1}), i+1
		}
	}
}

// sorted returns budgets in order, valid until the next call.
func (n *Node) sorted(budgets []int) []int {
	if len(budgets) < 2 {
		return budgets
	}
	n.spare = append(n.spare[:0], budgets...)
	slices.Sort(n.spare)
	return n.spare
}

func (n *Node) checkBudgets(pod *Pod) error {
	last := -1
	for _, budget := range n.sorted(pod.Budgets) {
		if uint(budget) >= kernels.MaxItems {
			return errNoBudget(budget)
		}
		if budget == last {
			return fmt.Errorf("%w: it lists a budget twice", kernels.ErrOutOfRange)
		}
		last = budget
	}
	for _, budget := range pod.Disrupted {
		if uint(budget) >= kernels.MaxItems {
			return errNoBudget(budget)
		}
	}
	return nil
}

func errNoBudget(budget int) error {
	return fmt.Errorf("%w: there is no budget %d", kernels.ErrOutOfRange, budget)
}

func checkSize(columns, pods int) error {
	if err := cmp.Or(checkColumns(columns), checkItems(pods, "pods")); err != nil {
		return err
	}
	if columns*pods > MaxCells {
		return fmt.Errorf("%w: more than MaxCells (%d) amounts in all pods", kernels.ErrTooLarge, MaxCells)
	}
	return nil
}

func checkRoom(allocatable []int64, maxPods int64) error {
	if maxPods < 0 {
		return fmt.Errorf("%w: room for %d pods", kernels.ErrOutOfRange, maxPods)
	}
	return checkAmounts(allocatable, "allocatable")
}

func addRequest(sums *[kernels.MaxResources]int64, request []int64) error {
	for r, amount := range request {
		if sums[r] += amount; sums[r]|amount < 0 {
			return cmp.Or(checkAmounts(request, "request"), fmt.Errorf("%w: the requests in column %d sum past int64", kernels.ErrOutOfRange, r))
		}
	}
	return nil
}
