package kueue_test

import (
	"fmt"
	"log"

	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/kueue"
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
