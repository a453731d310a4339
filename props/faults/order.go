package faults

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/props"
)

func orderFaults() []Fault {
	return []Fault{{
		Name: "nan-tie", Origin: "Hadoop YARN-4743",
		Mistake: "reads the NaN of 0/0 as a tie, and settles ties by start time",
		Laws:    laws(props.ComparatorTransitive),
		Faulty:  appOrder(nanIsTie),
		Mended:  appOrder(cmp.Compare),
	}, {
		Name: "dominance-order", Origin: "Aurora #61",
		Mistake: "calls two vectors equal unless one is at least as large in every dimension",
		Laws:    laws(props.ComparatorTiesTransitive),
		Faulty:  props.Comparator[vector]{Compare: byDominance},
		Mended:  props.Comparator[vector]{Compare: byDimensions},
	}, {
		Name: "subtract-compare", Origin: "Spark #58933",
		Mistake: "takes the sign of a 32-bit difference, which wraps",
		Laws:    laws(props.ComparatorAntisymmetric),
		Faulty:  props.Comparator[int32]{Compare: func(a, b int32) int { return int(a - b) }},
		Mended:  props.Comparator[int32]{Compare: cmp.Compare[int32]},
	}, {
		Name: "pinned-beats-itself", Origin: "Kueue #9172",
		Mistake: "puts the pinned item first without looking at the other",
		Laws:    laws(props.ComparatorAntisymmetric),
		Faulty:  workloadOrder(func(a, _ workload) bool { return a.name == pinned }),
		Mended:  workloadOrder(func(a, b workload) bool { return a.name == pinned && b.name != pinned }),
	}, {
		Name: "left-denominator", Origin: "YuniKorn core #64",
		Mistake: "divides the usage of both queues by the left one's guarantee",
		Laws:    laws(props.ComparatorFollowsKeys),
		Faulty:  queueOrder(func(a, b queue) bool { return ratio(a.used, a.guarantee) < ratio(b.used, a.guarantee) }),
		Mended:  queueOrder(func(a, b queue) bool { return ratio(a.used, a.guarantee) < ratio(b.used, b.guarantee) }),
	}, {
		Name: "map-order-tie", Origin: "YuniKorn core #561",
		Mistake: "sorts nodes from a map by victims needed, with no last key",
		Laws:    laws(props.ComparatorTotal), Claims: laws(props.ComparatorTotal),
		Faulty: nodeOrder(byVictims),
		Mended: nodeOrder(func(a, b candidateNode) int { return cmp.Or(byVictims(a, b), cmp.Compare(a.name, b.name)) }),
	}, {
		Name: "first-is-highest", Origin: "Kubernetes #128307",
		Mistake: "lists protected victims first, then reads the first as the highest priority",
		Laws:    laws(props.ChoiceBest),
		Faulty:  nodeChoice(func(victims []props.Task) int32 { return protectedFirst(victims)[0].Priority }),
		Mended:  nodeChoice(highestPriority),
	}}
}

type app struct {
	usage, weight float64
	start         int64
}

func appOrder(compareShares func(x, y float64) int) props.Suite {
	return props.Comparator[app]{Compare: func(a, b app) int {
		return cmp.Or(compareShares(a.usage/a.weight, b.usage/b.weight), cmp.Compare(a.start, b.start))
	}}
}

func nanIsTie(x, y float64) int {
	switch {
	case x < y:
		return -1
	case x > y:
		return 1
	}
	return 0
}

type vector struct{ cpu, ram int64 }

func byDominance(a, b vector) int {
	return cmp.Compare(cmp.Compare(a.cpu, b.cpu)+cmp.Compare(a.ram, b.ram), 0)
}

func byDimensions(a, b vector) int {
	return cmp.Or(cmp.Compare(a.cpu, b.cpu), cmp.Compare(a.ram, b.ram))
}

type workload struct {
	name     string
	priority int32
}

const pinned = "b"

func workloadOrder(pinnedFirst func(a, b workload) bool) props.Suite {
	return props.Comparator[workload]{Compare: func(a, b workload) int {
		switch {
		case pinnedFirst(a, b):
			return -1
		case pinnedFirst(b, a):
			return 1
		case a.name == pinned:
			return 0
		}
		return cmp.Compare(b.priority, a.priority)
	}}
}

type queue struct{ used, guarantee uint32 }

func ratio(used, guarantee uint32) float64 { return float64(used) / float64(max(guarantee, 1)) }

func queueOrder(less func(a, b queue) bool) props.Suite {
	return props.Comparator[queue]{Less: less, Keys: []props.Key[queue]{
		props.ByRatio(func(q queue) (int64, int64) { return int64(q.used), int64(q.guarantee) }),
	}}
}

type candidateNode struct {
	name    string
	victims int
}

func byVictims(a, b candidateNode) int { return cmp.Compare(a.victims, b.victims) }

func nodeOrder(compare func(a, b candidateNode) int) props.Suite {
	return props.Comparator[candidateNode]{Compare: compare, ID: func(n candidateNode) string { return n.name }}
}

func byPriority(a, b props.Task) int { return cmp.Compare(a.Priority, b.Priority) }

func highestPriority(victims []props.Task) int32 { return slices.MaxFunc(victims, byPriority).Priority }

func countProtected(victims []props.Task) (n int) {
	for _, victim := range victims {
		if victim.Protected {
			n++
		}
	}
	return n
}

// protectedFirst lists the protected victims and then the others, each from the highest priority down.
func protectedFirst(victims []props.Task) []props.Task {
	return slices.SortedStableFunc(slices.Values(victims), func(a, b props.Task) int {
		return cmp.Or(countProtected([]props.Task{b})-countProtected([]props.Task{a}), byPriority(b, a))
	})
}

// nodeChoice picks the node whose victims break the fewest budgets, and then have the lowest top priority.
func nodeChoice(topPriority func([]props.Task) int32) props.Suite {
	return props.Choice[[]props.Task]{
		Keys: []props.Key[[]props.Task]{props.By(countProtected), props.By(highestPriority)},
		Choose: func(nodes [][]props.Task) (best int, _ error) {
			for i, victims := range nodes {
				if cmp.Or(countProtected(victims)-countProtected(nodes[best]), cmp.Compare(topPriority(victims), topPriority(nodes[best]))) < 0 {
					best = i
				}
			}
			return best, nil
		},
	}
}
