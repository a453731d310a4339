package ranking_test

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/ranking"
)

// The shares stay where they were while the queues move.
func ExampleSort() {
	type queue struct{ Used uint8 }
	suite := ranking.Sort[queue]{
		Keys: []props.Key[queue]{props.By(func(q queue) uint8 { return q.Used })},
		Sort: func(queues []queue) []queue {
			shares := slices.Clone(queues)
			sort.SliceStable(queues, func(i, j int) bool { return shares[i].Used < shares[j].Used })
			return queues
		},
	}
	fmt.Println(props.Run(context.Background(), suite).Failure(ranking.SortFollowsKeys).Input)
	// Output: input = []ranking_test.queue{{Used: 1}, {Used: 0}, {Used: 0}}
}

func ExampleScores() {
	suite := ranking.Scores[ranking.Candidates]{
		Reservations: true,
		Score: func(c ranking.Candidates) (scores []float64, _ error) {
			for _, n := range c.Nodes {
				scores = append(scores, float64(n.Capacity["cpu"]-n.Used["cpu"]))
			}
			return scores, nil
		},
	}
	fmt.Println(props.Run(context.Background(), suite).Failure(ranking.ScoresUsableRoom).Detail)
	// Output:
	// answer = {"n0": 1}
	// with what is reserved used instead, it is map[n0:0]; with it taken off the capacity, map[n0:0]
}

func ExampleNormalize() {
	suite := ranking.Normalize[int64]{Max: 100, Normalize: func(scores []int64) ([]int64, error) {
		highest := slices.Max(scores)
		for i := range scores {
			scores[i] = 100 * scores[i] / highest
		}
		return scores, nil
	}}
	fmt.Println(props.Run(context.Background(), suite).Failure(props.CallNoPanic).Input)
	// Output: input = []int64{0}
}
