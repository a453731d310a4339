package kube

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/order"
)

// A Preemptor is a pod that waits for room, with the disruption budgets that
// hold while it does. The zero Preemptor has priority 0, and needs only a slot.
type Preemptor struct {
	priority int32
	request  []int64
	budgets  []int64

	// Scratch memory.
	shortages  []shortage
	tier       []uint8 // by pod: 0, or protectedTier
	next       []int32 // by pod: the link to the next of its bucket
	evicted    []int
	bucketEnds []int
	bucketSums []int64 // by bucket, then by shortage
	victims    []int
	contenders [2]Candidate // the best node so far, and the next
	sorter     order.Sorter
}

// NewPreemptor returns a preemptor with copies of its request and of budgets,
// which gives how many more evictions each disruption budget allows.
//
// It refuses a negative number with [kernels.ErrOutOfRange], and more than
// [kernels.MaxResources] or [kernels.MaxItems] budgets with [kernels.ErrTooLarge].
func NewPreemptor(priority int32, request, budgets []int64) (*Preemptor, error) {
	p := new(Preemptor)
	if err := p.Reset(priority, request, budgets); err != nil {
		return nil, err
	}
	return p, nil
}

// Reset is [NewPreemptor] in the memory that p already has.
func (p *Preemptor) Reset(priority int32, request, budgets []int64) error {
	err := cmp.Or(
		checkColumns(len(request)),
		checkItems(len(budgets), "budgets"),
		checkAmounts(request, "request"),
		checkAmounts(budgets, "budgets"),
	)
	if err != nil {
		return err
	}
	p.priority = priority
	p.request = append(p.request[:0], request...)
	p.budgets = append(p.budgets[:0], budgets...)
	return nil
}

// A Status says whether preemption can help on a node.
type Status uint8

// The statuses.
const (
	OK              Status = iota // the preemptor fits once the victims, if any, are gone
	NoLowerPriority               // no pod may be evicted, whether or not the preemptor fits
	DoesNotFit                    // evicting all that may be evicted is not enough
)

// String returns the status as a case file has it.
func (s Status) String() string {
	if names := [...]string{"ok", "no_lower_priority", "does_not_fit"}; int(s) < len(names) {
		return names[s]
	}
	return fmt.Sprintf("kube.Status(%d)", uint8(s))
}

// An Outcome is the result of preemption on one node, apart from its victims.
type Outcome struct {
	Status     Status
	Violations int // how many victims a disruption budget protects
}

// AppendVictims appends to dst the pods that must leave a node so that p fits,
// most important first. Only pods of lower priority than p may leave. As many as
// fit are then kept, one by one: first those that a budget protects, then the
// others, each group from the most important down, and of equals the first listed.
// So a budget can cost a pod of higher priority its place, and the victims, though
// none is needless, need not be the fewest.
//
// A node whose pods name a budget that p lacks is refused with
// [kernels.ErrOutOfRange].
func (p *Preemptor) AppendVictims(dst []int, node *Node) ([]int, Outcome, error) {
	if !p.knowsBudgetsOf(node) {
		return dst, Outcome{}, kernels.ErrOutOfRange
	}
	victims, outcome := p.appendVictims(dst, node)
	return victims, outcome, nil
}

func (p *Preemptor) knowsBudgetsOf(node *Node) bool {
	return node != nil && node.named <= len(p.budgets)
}

var errTooManyNodes = fmt.Errorf("%w: more than MaxNodes (%d) nodes", kernels.ErrTooLarge, kernels.MaxNodes)

// A Plan is the result of preemption in a cluster, apart from its victims.
type Plan struct {
	Node       int // the index of the chosen node, or -1 if preemption helps on none
	Violations int
}

// AppendPlan finds the victims on every node, chooses a node as [PickNode] does,
// and appends that node's victims to dst. A node on which p fits with no victim
// needs no preemption, and is passed over.
//
// It refuses what [Preemptor.AppendVictims] would refuse on any node, and more
// than [kernels.MaxNodes] nodes with [kernels.ErrTooLarge].
func (p *Preemptor) AppendPlan(dst []int, nodes []*Node) ([]int, Plan, error) {
	plan, victims := Plan{Node: -1}, dst
	if len(nodes) > kernels.MaxNodes {
		return dst, plan, errTooManyNodes
	}
	best, next := &p.contenders[0], &p.contenders[1]
	best.reset(0)
	for i, node := range nodes {
		if !p.knowsBudgetsOf(node) {
			return dst, Plan{Node: -1}, kernels.ErrOutOfRange
		}
		var outcome Outcome
		p.victims, outcome = p.appendVictims(p.victims[:0], node)
		next.set(node, p.victims, outcome.Violations)
		if PickNode(p.contenders[:]) == 1 {
			best.set(node, p.victims, outcome.Violations)
			plan, victims = Plan{i, outcome.Violations}, append(victims[:len(dst)], p.victims...)
		}
	}
	return victims, plan, nil
}

func (c *Candidate) set(node *Node, victims []int, violations int) {
	c.reset(uint64(violations))
	for _, pod := range victims {
		c.add(node.rank(pod))
	}
}
