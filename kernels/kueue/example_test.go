package kueue_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue"
	"github.com/schedkern/schedkern/kernels/resource"
)

// Two queues with 5 GPUs each share a cohort. What would the share of the one
// that borrows be, if a workload of one GPU were preempted?
func ExampleTree() {
	const gpu, borrower = 0, 1
	five := []kueue.Quota{{Slot: gpu, Nominal: 5, Lend: kueue.Unlimited, Borrow: kueue.Unlimited}}
	tree, err := kueue.NewTree([]int{gpu: 1}, []kueue.Node{
		{Parent: -1, Cohort: true, Weight: 1},
		{Parent: 0, Weight: 2, Quotas: five, Usage: []int64{gpu: 7}},
		{Parent: 0, Weight: 1, Quotas: five},
	}, isa.Best)
	if err != nil {
		log.Fatal(err)
	}
	before, _ := tree.Score(borrower, nil)
	if err := tree.SetUsage(borrower, gpu, tree.Usage(borrower, gpu)-1); err != nil {
		log.Fatal(err)
	}
	after, _ := tree.Score(borrower, nil)
	fmt.Println(before.Share(), after.Share(), kueue.CompareScores(after, before))
	// Output: 100 50 -1
}

// A scheduler loads each cycle's snapshot from its own records, into memory that it keeps.
func ExampleTree_Load() {
	type clusterQueue struct{ nominal, usage map[string]int }
	queues := []clusterQueue{
		{nominal: map[string]int{"a100:gpu": 4}, usage: map[string]int{"a100:gpu": 6}},
		{nominal: map[string]int{"a100:gpu": 4, "t4:gpu": 2}},
	}
	flavors := []int{2} // one resource, in two slots
	slots, err := resource.NewColumns("a100:gpu", "t4:gpu")
	if err != nil {
		log.Fatal(err)
	}
	var tree kueue.Tree
	var quotas []kueue.Quota
	var usage []int64
	err = tree.Load(flavors, 1+len(queues), func(i int) (_ kueue.Node, err error) {
		if i == 0 {
			return kueue.Node{Parent: -1, Cohort: true}, nil
		}
		q := &queues[i-1]
		quotas = quotas[:0]
		for slot := range slots.Len() {
			if nominal, listed := q.nominal[slots.Name(slot)]; listed {
				quotas = append(quotas, kueue.Quota{Slot: slot, Nominal: int64(nominal), Lend: kueue.Unlimited, Borrow: kueue.Unlimited})
			}
		}
		usage, err = resource.Load(usage, slots, q.usage)
		return kueue.Node{Parent: 0, Weight: 1, Quotas: quotas, Usage: usage}, err
	})
	if err != nil {
		log.Fatal(err)
	}
	score, err := tree.Score(1, nil)
	fmt.Println(score.Share(), err)
	// Output: 200 <nil>
}

func ExampleSorter() {
	scores := []kueue.Score{
		{Ratio: 10, Weight: 0}, // an infinite share
		{Ratio: 300, Weight: 2},
		{Ratio: 0, Weight: 1},
		{Ratio: 200, Weight: 1},
	}
	var sorter kueue.Sorter
	fmt.Println(sorter.AppendOrder(nil, scores))
	// Output: [2 1 3 0]
}
