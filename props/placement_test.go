package props_test

import (
	"math"
	"testing"

	"github.com/schedkern/schedkern/props"
)

// firstFit takes what it places from a node the given number of times.
func firstFit(b props.Batch, charged int64) map[string]string {
	placed := map[string]string{}
	for _, node := range b.Nodes {
		free := node.Free()
		for _, pod := range b.Pods {
			if placed[pod.Name] == "" && fits(pod.Request, free) {
				placed[pod.Name] = node.Name
				addTo(free, pod.Request, -charged)
			}
		}
	}
	return placed
}

func TestPlacement(t *testing.T) {
	placing := func(f func(props.Batch) map[string]string) props.Suite {
		return props.Placement[props.Batch]{Place: always(f)}
	}
	charging := func(times int64) props.Suite {
		return placing(func(b props.Batch) map[string]string { return firstFit(b, times) })
	}
	mustCatch(t,
		slip{props.PlacementValid, placing(func(props.Batch) map[string]string { return map[string]string{"p0": "n0"} }), `there is no pod "p0"`},
		slip{props.PlacementWithinCapacity, charging(0), "ends 1 over its capacity of cpu"},
		slip{props.PlacementComplete, charging(2), "p1 is left out"},
		slip{props.PlacementGang, charging(1), "1 of 2 pods"},
		slip{props.CallAnyOrder, charging(1), "with the lists reversed"},
	)
	mustPass(t, charging(1), props.Claim(props.PlacementComplete))
	mustPass(t, placing(func(b props.Batch) map[string]string {
		if placed := firstFit(b, 1); len(placed) == len(b.Pods) {
			return placed
		}
		return map[string]string{"p0": ""}
	}), props.Claim(props.PlacementGang))
}

func TestFilter(t *testing.T) {
	filter := func(accept func(asked, free int64, listed bool) bool) props.Suite {
		return props.Filter[props.Offer]{Fits: always(func(o props.Offer) bool {
			free := o.Node.Free()
			for name, asked := range o.Request {
				if _, listed := o.Node.Capacity[name]; !accept(asked, free[name], listed) {
					return false
				}
			}
			return true
		})}
	}
	mustCatch(t,
		slip{props.FilterSound, filter(func(asked, free int64, listed bool) bool { return !listed || asked <= free }), "is for 1 cpu, and 0 is free"},
		slip{props.FilterComplete, filter(func(asked, free int64, _ bool) bool { return asked == 0 || asked < free }), "the request fits"},
	)
	mustPass(t, filter(func(asked, free int64, _ bool) bool { return asked <= free }))
	mustPass(t, filter(func(asked, free int64, _ bool) bool { return asked == 0 || asked <= free }))
}

func TestCount(t *testing.T) {
	counting := func(copies func(free, asked int64) int64) props.Count[props.Offer] {
		return props.Count[props.Offer]{Count: always(func(o props.Offer) int64 {
			count, free := int64(math.MaxInt64), o.Node.Free()
			for name, asked := range o.Request {
				if asked > 0 {
					count = min(count, copies(max(free[name], 0), asked))
				}
			}
			return count
		})}
	}
	podLimit := counting(func(free, asked int64) int64 { return min(free/asked, 110) })
	mustCatch(t,
		slip{props.CountFits, counting(func(free, asked int64) int64 { return (free + asked - 1) / asked }), "only 0 fit"},
		slip{props.CountFits, counting(func(free, asked int64) int64 { return int64(int32(free / asked)) }), "negative"},
		slip{props.CountMaximal, podLimit, "111 fit"},
	)
	podLimit.Cap = 110
	mustPass(t, podLimit)
	mustPass(t, counting(func(free, asked int64) int64 { return free / asked }))
	mustPass(t, counting(func(free, asked int64) int64 { return min(free/asked, math.MaxInt32) }))
}

func TestScore(t *testing.T) {
	scoring := func(filtered bool, score func(fraction float64) float64) props.Suite {
		return props.Score[props.Offer]{Max: 100, Filtered: filtered, Score: always(func(o props.Offer) float64 {
			return score(ratio(o.Node.Used["cpu"]+o.Request["cpu"], max(o.Node.Capacity["cpu"], 1)))
		})}
	}
	packing, spreading := func(f float64) float64 { return 100 * f }, func(f float64) float64 { return 100 * (1 - f) }
	mustCatch(t,
		slip{props.ScoreInRange, scoring(false, packing), "set the suite's Filtered"},
		slip{props.ScoreInRange, scoring(false, spreading), "not from 0 to 100"},
		slip{props.ScoreInRange, scoring(true, math.Log), "not finite"},
		slip{props.ScorePacks, scoring(true, spreading), "the score is 100"},
		slip{props.ScoreSpreads, scoring(true, packing), "the score is 0"},
	)
	mustPass(t, scoring(true, packing), props.Claim(props.ScorePacks))
	mustPass(t, scoring(true, spreading), props.Claim(props.ScoreSpreads))
}
