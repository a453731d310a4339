package kube_test

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels/kube"
)

// pod returns a pod that runs, and asks for some cores.
func pod(priority int32, cores int64, budgets ...int) kube.Pod {
	return kube.Pod{Importance: kube.Importance{Priority: priority, Started: true}, Request: []int64{cores}, Budgets: budgets}
}

func Example() {
	fourCores := []int64{4}
	nodes := []*kube.Node{
		must(kube.NewNode(fourCores, 110, []kube.Pod{pod(5, 4)})),
		must(kube.NewNode(fourCores, 110, []kube.Pod{pod(1, 1), pod(8, 2), pod(2, 1)})),
	}
	preemptor := must(kube.NewPreemptor(9, []int64{2}, nil))
	victims, plan, err := preemptor.AppendPlan(nil, nodes)
	fmt.Println("evict", victims, "from node", plan.Node, err)
	// Output: evict [2 0] from node 1 <nil>
}

func ExamplePreemptor_AppendVictims() {
	// Budget 0 allows no eviction, so the pod that it covers outlives a more important one.
	node := must(kube.NewNode([]int64{4}, 110, []kube.Pod{pod(1, 2, 0), pod(2, 2)}))
	preemptor := must(kube.NewPreemptor(9, []int64{2}, []int64{0}))
	victims, outcome, err := preemptor.AppendVictims(nil, node)
	fmt.Println(victims, outcome.Status, outcome.Violations, err)
	// Output: [1] ok 0 <nil>
}

func ExamplePickNode() {
	fmt.Println(kube.PickNode([]kube.Candidate{
		must(kube.NewCandidate(0, []kube.Importance{{Priority: 5, Started: true, Start: 100}})),
		must(kube.NewCandidate(0, []kube.Importance{{Priority: 5, Started: true, Start: 200}})),
		must(kube.NewCandidate(1, []kube.Importance{{Priority: 0, Started: true, Start: 300}})),
	}))
	// Output: 1
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
