package ranking_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/internal/suitetest"
	"github.com/schedkern/schedkern/props/ranking"
)

type job struct{ Priority, Size uint8 }

var byPriority = []props.Key[job]{props.By(func(j job) uint8 { return j.Priority })}

func comparePriority(a, b job) int { return cmp.Compare(a.Priority, b.Priority) }

func stably(compare func(a, b job) int) ranking.Sort[job] {
	return ranking.Sort[job]{Keys: byPriority, Sort: func(jobs []job) []job { return slices.SortedStableFunc(slices.Values(jobs), compare) }}
}

var unstably = ranking.Sort[job]{Keys: byPriority, Sort: func(jobs []job) []job { return slices.SortedFunc(slices.Values(jobs), comparePriority) }}

func TestRightSortsPass(t *testing.T) {
	suitetest.Passes(t, stably(comparePriority), ranking.SortStable)
	suitetest.Passes(t, stably(func(a, b job) int { return cmp.Or(comparePriority(a, b), cmp.Compare(a.Size, b.Size)) }), ranking.SortTotal)
	suitetest.Passes(t, unstably)
	t.Run("from a map", func(t *testing.T) {
		suitetest.Passes(t, ranking.Sort[*job]{Sort: func(jobs []*job) []*job {
			return slices.SortedStableFunc(maps.Values(maps.Collect(slices.All(jobs))), func(a, b *job) int { return comparePriority(*a, *b) })
		}})
	})
	t.Run("by a share of the largest", func(t *testing.T) {
		suitetest.Passes(t, ranking.Sort[job]{Sort: func(jobs []job) []job {
			largest := 1 + int(slices.MaxFunc(jobs, comparePriority).Priority)
			slices.SortStableFunc(jobs, func(a, b job) int { return 4*int(a.Priority)/largest - 4*int(b.Priority)/largest })
			return jobs
		}})
	})
}

func TestEachSortLawCanFail(t *testing.T) {
	nearIsTie := stably(func(a, b job) int { return (int(a.Priority) - int(b.Priority)) / 2 })
	onePass := ranking.Sort[job]{Sort: func(jobs []job) []job {
		for i := range len(jobs) - 1 {
			slices.SortStableFunc(jobs[i:i+2], comparePriority)
		}
		return jobs
	}}
	suitetest.Catches(t, ranking.SortPermutation, ranking.Sort[job]{Sort: slices.Compact[[]job]}, "lists 1 items, not 2")
	suitetest.Catches(t, ranking.SortPermutation, ranking.Sort[job]{Sort: func(jobs []job) []job { return slices.Repeat(jobs[:1], len(jobs)) }}, "listed twice")
	suitetest.Catches(t, ranking.SortFollowsKeys, nearIsTie, "Keys[0] puts it after")
	suitetest.Catches(t, ranking.SortAnyStart, nearIsTie, "change places")
	suitetest.Catches(t, ranking.SortIdempotent, onePass, "change places")
	suitetest.Catches(t, ranking.SortStable, unstably, "overtakes")
	suitetest.Catches(t, ranking.SortTotal, stably(comparePriority), "change places")
}

func scoring(score func(c ranking.Candidates, i int) float64) ranking.Scores[ranking.Candidates] {
	return ranking.Scores[ranking.Candidates]{
		Max: 100, Reservations: true, Filtered: true, Shape: props.Shape{Weighted: true},
		Score: func(c ranking.Candidates) (scores []float64, _ error) {
			for i := range c.Nodes {
				scores = append(scores, score(c, i))
			}
			return scores, nil
		},
	}
}

func fullness(c ranking.Candidates, i int) (score float64) {
	n := c.Nodes[i]
	for name, weight := range c.Weights {
		score += float64(weight) * float64(n.Used[name]+n.Reserved[name]+c.Request[name]) / float64(max(n.Capacity[name], 1))
	}
	return score / 3
}

func TestScoresLaws(t *testing.T) {
	packs := scoring(fullness)
	suitetest.Passes(t, packs, props.ScorePacks, props.CallAnyOrder, ranking.ScoresZeroWeight)
	suitetest.Catches(t, props.ScoreSpreads, packs, "is fuller than")
	packs.Filtered = false
	suitetest.Catches(t, props.ScoreInRange, packs, "set the suite's Filtered")
	packs.Score = func(ranking.Candidates) ([]float64, error) { return []float64{1}, nil }
	suitetest.Catches(t, ranking.ScoresOneEach, packs, "1 scores for 2 nodes")

	byPosition := scoring(func(_ ranking.Candidates, i int) float64 { return float64(i) })
	suitetest.Catches(t, ranking.ScoresEqual, byPosition, "n0 and n1 differ only in name")
	suitetest.Catches(t, props.CallAnyOrder, byPosition, "reordered")
	free := scoring(func(c ranking.Candidates, i int) float64 {
		return float64(c.Nodes[i].Capacity["cpu"] - c.Nodes[i].Used["cpu"])
	})
	suitetest.Catches(t, props.ScorePacks, free, "is fuller than")
	suitetest.Catches(t, ranking.ScoresUsableRoom, free, "taken off the capacity")
	suitetest.Catches(t, ranking.ScoresZeroWeight, free, "weight 0 unused")
}

func normalizing(score func(raw, highest int64, i int) int64) ranking.Normalize[int64] {
	return ranking.Normalize[int64]{Max: 100, Normalize: func(scores []int64) ([]int64, error) {
		highest := max(slices.Max(scores), 1)
		for i, raw := range scores {
			scores[i] = score(raw, highest, i)
		}
		return scores, nil
	}}
}

func TestNormalizeLaws(t *testing.T) {
	n := normalizing(func(raw, highest int64, _ int) int64 { return 100 - 100*raw/highest })
	suitetest.Catches(t, ranking.ScoresKeepOrder, n, "was better than")
	n.Reverse = true
	suitetest.Passes(t, n, ranking.ScoresLinear)
	n.RawMin, n.RawMax = -5, 5
	suitetest.Catches(t, props.ScoreInRange, n, "not from 0 to 100")
	n.Normalize = func(scores []int64) ([]int64, error) { return scores[1:], nil }
	suitetest.Catches(t, ranking.ScoresOneEach, n, "0 scores for 1 nodes")
	suitetest.Catches(t, ranking.ScoresLinear, normalizing(func(raw, highest int64, _ int) int64 { return raw / highest * 100 }), "should score about")
	suitetest.Catches(t, ranking.ScoresEqual, normalizing(func(_, _ int64, i int) int64 { return int64(i) }), "were equal")
}

func TestBadSuitesAreRefused(t *testing.T) {
	suitetest.Refuses(t, ranking.Sort[job]{}, "one of")
	suitetest.Refuses(t, ranking.Scores[ranking.Candidates]{}, "Score is not set")
	suitetest.Refuses(t, ranking.Normalize[int]{}, "Normalize is not set")
	n := normalizing(nil)
	n.Min = 200
	suitetest.Refuses(t, n, "Min is 200")
}
