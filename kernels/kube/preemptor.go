package kube

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

// A Preemptor is a pod that waits for room, with the disruption budgets that
// hold while it does. The zero Preemptor has priority 0, and needs only a slot.
type Preemptor struct {
	priority int32
	request  []int64
	budgets  []int64

	// Scratch memory.
	room              []int64 // beside the preemptor and the pods that are not evicted
	sums              []int64 // as long as room
	protected, others group
	keys              []key
	victims           []int
	importances       []Importance // of the victims
}

// NewPreemptor returns a preemptor with copies of its request and of budgets, as
// [Preemptor.Load] takes them.
func NewPreemptor(priority int32, request, budgets []int64) (*Preemptor, error) {
	p := new(Preemptor)
	if err := p.Reset(priority, request, budgets); err != nil {
		return nil, err
	}
	return p, nil
}

// Reset is [Preemptor.Load] from a slice, except that a refusal leaves p as it was.
func (p *Preemptor) Reset(priority int32, request, budgets []int64) error {
	if err := cmp.Or(checkPreemptor(request, len(budgets)), checkAmounts(budgets, "budgets")); err != nil {
		return err
	}
	return p.Load(priority, request, len(budgets), func(i int) (int64, error) { return budgets[i], nil })
}

// Load makes p another waiting pod. Allowed returns how many more evictions a
// disruption budget allows.
//
// It refuses a negative number with [kernels.ErrOutOfRange], and more than
// [kernels.MaxResources] or [kernels.MaxItems] budgets with [kernels.ErrTooLarge].
// Then p is as the zero Preemptor.
func (p *Preemptor) Load(priority int32, request []int64, budgets int, allowed func(budget int) (int64, error)) error {
	err := checkPreemptor(request, budgets)
	if err == nil {
		p.priority, p.request = priority, append(p.request[:0], request...)
		err = p.loadBudgets(budgets, allowed)
	}
	if err != nil {
		p.priority, p.request, p.budgets = 0, p.request[:0], p.budgets[:0]
	}
	return err
}

func checkPreemptor(request []int64, budgets int) error {
	return cmp.Or(checkColumns(len(request)), checkItems(budgets, "budgets"), checkAmounts(request, "request"))
}

func (p *Preemptor) loadBudgets(budgets int, allowed func(budget int) (int64, error)) (err error) {
	p.budgets = scratch.Resized(p.budgets, budgets)
	for i := range p.budgets {
		if p.budgets[i], err = allowed(i); err != nil {
			return fmt.Errorf("budget %d: %w", i, err)
		}
	}
	return checkAmounts(p.budgets, "budgets")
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
	least := noCost
	for i, node := range nodes {
		if !p.knowsBudgetsOf(node) {
			return dst, Plan{Node: -1}, kernels.ErrOutOfRange
		}
		var outcome Outcome
		p.victims, outcome = p.appendVictims(slices.Grow(p.victims[:0], len(node.pods)), node)
		if len(p.victims) == 0 {
			continue
		}
		p.importances = slices.Grow(p.importances[:0], len(node.pods))
		for _, pod := range p.victims {
			p.importances = append(p.importances, node.pods[pod])
		}
		if sum, _ := sumPriorities(p.importances); least.lower(int64(outcome.Violations), sum, p.importances) {
			plan, victims = Plan{i, outcome.Violations}, append(victims[:len(dst)], p.victims...)
		}
	}
	return victims, plan, nil
}
