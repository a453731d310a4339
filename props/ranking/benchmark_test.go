package ranking_test

import (
	"slices"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/internal/suitetest"
	"github.com/schedkern/schedkern/props/ranking"
)

func TestBenchmarksGetNewListsOfTheirSize(t *testing.T) {
	var size int
	for name, suite := range map[string]props.Suite{
		"sort": ranking.Sort[job]{Sort: func(jobs []job) []job {
			if size = len(jobs); slices.IsSortedFunc(jobs, comparePriority) {
				panic("the list is sorted already")
			}
			slices.SortFunc(jobs, comparePriority)
			return jobs
		}},
		"normalize": ranking.Normalize[int64]{Normalize: func(raw []int64) ([]int64, error) { size = len(raw); return raw, nil }},
		"scores": ranking.Scores[ranking.Candidates]{Score: func(c ranking.Candidates) ([]float64, error) {
			size = len(c.Nodes)
			return make([]float64, size), nil
		}},
	} {
		size = 0
		if _, ok := suitetest.Benchmark(t, suite, props.Sizes(500)); !ok || size != 500 {
			t.Errorf("%s: passed is %v, and the last size %d", name, ok, size)
		}
	}
}
