package kube_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/kube"
	"github.com/schedkern/schedkern/kernels/resource"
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

// A scheduler loads each node from its own records, into memory that it keeps.
func ExampleNode_Load() {
	type podInfo struct {
		name     string
		priority int32
		request  map[string]uint32
	}
	running := []podInfo{
		{"batch", 1, map[string]uint32{"cpu": 2}},
		{"train", 5, map[string]uint32{"cpu": 1, "gpu": 1}},
	}
	columns := must(resource.NewColumns("cpu", "gpu"))
	var node kube.Node
	var request []int64
	err := node.Load([]int64{4, 1}, 110, len(running), func(i int) (_ kube.Pod, err error) {
		request, err = resource.Load(request, columns, running[i].request)
		return kube.Pod{Importance: kube.Importance{Priority: running[i].priority}, Request: request}, err
	})
	if err != nil {
		log.Fatal(err)
	}
	victims, _, err := must(kube.NewPreemptor(9, []int64{1, 1}, nil)).AppendVictims(nil, &node)
	fmt.Println(running[victims[0]].name, err)
	// Output: train <nil>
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

func ExamplePickNodeFunc() {
	priorities := [][]int32{{7}, {5, 5}, {5, 1}} // of each node's victims
	var victims []kube.Importance
	fmt.Println(kube.PickNodeFunc(len(priorities), func(node int) (int64, []kube.Importance, error) {
		victims = victims[:0]
		for _, priority := range priorities[node] {
			victims = append(victims, kube.Importance{Priority: priority})
		}
		return 0, victims, nil
	}))
	// Output: 2 <nil>
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
