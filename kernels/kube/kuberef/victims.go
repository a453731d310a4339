package kuberef

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// MaxCells bounds a node's pods times its resources.
const MaxCells = 1 << 25

// VictimsIn is the input of kube.victims.
type VictimsIn struct {
	Allocatable Resources `json:"allocatable"`
	MaxPods     int64     `json:"max_pods"`
	Preemptor   Preemptor `json:"preemptor"`
	Budgets     []int64   `json:"budgets,omitzero"` // how many more evictions each allows
	Pods        []Pod     `json:"pods"`
}

// A Preemptor is the pod that waits for room.
type Preemptor struct {
	Priority int64     `json:"priority"`
	Request  Resources `json:"request"`
}

// A Pod runs on the node. It draws on its Budgets, less those in Disrupted.
type Pod struct {
	Priority  int64     `json:"priority"`
	Start     *int64    `json:"start,omitzero"`
	Request   Resources `json:"request"`
	Budgets   []int     `json:"budgets,omitzero"`
	Disrupted []int     `json:"disrupted,omitzero"`
}

// A Status says whether preemption can help on a node.
type Status string

// The statuses.
const (
	OK              Status = "ok"
	NoLowerPriority Status = "no_lower_priority"
	DoesNotFit      Status = "does_not_fit"
)

// VictimsOut is the answer of kube.victims.
type VictimsOut struct {
	Status     Status `json:"status"`
	Victims    []int  `json:"victims"`
	Violations int    `json:"violations"`
}

// Victims says which pods must leave a node so that the preemptor fits.
func Victims(in VictimsIn) (VictimsOut, error) {
	if err := cmp.Or(in.checkLimits(), in.checkRanges()); err != nil {
		return VictimsOut{}, err
	}
	var candidates []int
	var staying load
	for i, pod := range in.Pods {
		if pod.Priority < in.Preemptor.Priority {
			candidates = append(candidates, i)
		} else {
			staying = staying.with(pod)
		}
	}
	if len(candidates) == 0 {
		return VictimsOut{Status: NoLowerPriority}, nil
	}
	if !in.fitsBeside(staying) {
		return VictimsOut{Status: DoesNotFit}, nil
	}

	slices.SortStableFunc(candidates, in.compareImportance)
	protected, rest := in.splitByProtection(candidates)
	out := VictimsOut{Status: OK}
	for turn, i := range slices.Concat(protected, rest) {
		if joined := staying.with(in.Pods[i]); in.fitsBeside(joined) {
			staying = joined
			continue
		}
		out.Victims = append(out.Victims, i)
		if turn < len(protected) {
			out.Violations++
		}
	}
	slices.SortStableFunc(out.Victims, in.compareImportance)
	return out, nil
}

// A load is what a set of pods takes of a node.
type load struct {
	pods      int64
	requested Resources
}

func (l load) with(pod Pod) load {
	sum := Resources{}
	for _, part := range []Resources{l.requested, pod.Request} {
		for name, amount := range part {
			sum[name] += amount
		}
	}
	return load{l.pods + 1, sum}
}

func (in VictimsIn) fitsBeside(l load) bool {
	for name, amount := range in.Preemptor.Request {
		if amount > 0 && amount > in.Allocatable[name]-l.requested[name] {
			return false
		}
	}
	return l.pods+1 <= in.MaxPods
}

// compareImportance puts the more important of two pods first.
func (in VictimsIn) compareImportance(i, j int) int {
	a, b := in.Pods[i], in.Pods[j]
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), compareStarts(a.Start, b.Start))
}

func (in VictimsIn) splitByProtection(ranked []int) (protected, rest []int) {
	drawn := map[int]int64{}
	for _, i := range ranked {
		disrupted := setOf(in.Pods[i].Disrupted)
		overdraws := false
		for _, budget := range in.Pods[i].Budgets {
			if !disrupted[budget] {
				drawn[budget]++
				overdraws = overdraws || drawn[budget] > in.Budgets[budget]
			}
		}
		if overdraws {
			protected = append(protected, i)
		} else {
			rest = append(rest, i)
		}
	}
	return protected, rest
}

func setOf(budgets []int) map[int]bool {
	set := map[int]bool{}
	for _, budget := range budgets {
		set[budget] = true
	}
	return set
}

func (in VictimsIn) vectors() []Resources {
	vectors := []Resources{in.Allocatable, in.Preemptor.Request}
	for _, pod := range in.Pods {
		vectors = append(vectors, pod.Request)
	}
	return vectors
}

func (in VictimsIn) checkLimits() error {
	names := map[string]bool{}
	for _, vector := range in.vectors() {
		for name := range vector {
			names[name] = true
		}
	}
	return cmp.Or(
		checkLimit(len(names), kernels.MaxResources, "MaxResources"),
		checkLimit(len(in.Pods), kernels.MaxItems, "MaxItems"),
		checkLimit(len(in.Pods)*len(names), MaxCells, "MaxCells"),
		checkLimit(len(in.Budgets), kernels.MaxItems, "MaxItems"),
	)
}

func (in VictimsIn) checkRanges() error {
	for _, vector := range in.vectors() {
		for name, amount := range vector {
			if amount < 0 {
				return outOfRange("a negative amount of %q", name)
			}
		}
	}
	if lowest := slices.Min(append([]int64{in.MaxPods}, in.Budgets...)); lowest < 0 {
		return outOfRange("max_pods or a budget is %d", lowest)
	}
	sums := Resources{}
	for i, pod := range in.Pods {
		if err := cmp.Or(checkPriority(pod.Priority), pod.checkBudgets(len(in.Budgets))); err != nil {
			return fmt.Errorf("pod %d: %w", i, err)
		}
		for name, amount := range pod.Request {
			if amount > math.MaxInt64-sums[name] {
				return outOfRange("the requests for %q sum past int64", name)
			}
			sums[name] += amount
		}
	}
	return checkPriority(in.Preemptor.Priority)
}

func (p Pod) checkBudgets(budgets int) error {
	for _, budget := range slices.Concat(p.Budgets, p.Disrupted) {
		if budget < 0 || budget >= budgets {
			return outOfRange("there is no budget %d", budget)
		}
	}
	if len(setOf(p.Budgets)) < len(p.Budgets) {
		return outOfRange("its %d budgets are not distinct", len(p.Budgets))
	}
	return nil
}
