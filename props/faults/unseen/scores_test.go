package unseen

import (
	"math"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/ranking"
)

// percentTruncated scores a device by how full it would be. A request may name a percentage of its memory.
func percentTruncated(faulty bool) props.Suite {
	return props.Given(func(s *draw.Source) int64 { return s.Int64(0, 100) }, func(percent int64) props.Suite {
		return props.Score[props.Offer]{
			Shape: props.Shape{Resources: []string{"memory", "cores"}, Max: math.MaxInt32},
			Score: func(o props.Offer) (score float64, _ error) {
				asked := props.Resources{"memory": o.Request["memory"], "cores": o.Request["cores"]}
				if total := o.Node.Capacity["memory"]; percent > 0 && faulty {
					asked["memory"] = total * (percent / 100)
				} else if percent > 0 {
					asked["memory"] = total * percent / 100
				}
				for _, r := range []string{"memory", "cores"} {
					if total := o.Node.Capacity[r]; total > 0 {
						score += 10 * float64(o.Node.Used[r]+asked[r]) / float64(total)
					}
				}
				return score, nil
			},
		}
	})
}

// spreadPrefersShared gives the top score to a device that nobody uses.
func spreadPrefersShared(faulty bool) props.Suite {
	return props.Score[props.Offer]{
		Shape: props.Shape{Resources: []string{"slots", "memory"}, Max: math.MaxInt32},
		Max:   100,
		Score: func(o props.Offer) (float64, error) {
			if users := o.Node.Used["slots"]; users == 0 && !faulty || users == 1 && faulty {
				return 100, nil
			}
			return 0, nil
		},
	}
}

func scoreEach(score func(ranking.Candidates, ranking.Node) float64) func(ranking.Candidates) ([]float64, error) {
	return func(c ranking.Candidates) (scores []float64, _ error) {
		for _, n := range c.Nodes {
			scores = append(scores, score(c, n))
		}
		return scores, nil
	}
}

func reservedTwice(faulty bool) props.Suite {
	resources := []string{"cpu", "memory"}
	return ranking.Scores[ranking.Candidates]{
		Shape: props.Shape{Resources: resources}, Max: 18, Filtered: true, Reservations: true,
		Score: scoreEach(func(c ranking.Candidates, n ranking.Node) float64 {
			score := 20.0
			for _, r := range resources {
				used, free := n.Used[r]+c.Request[r], 0.0
				if faulty {
					used += n.Reserved[r]
				}
				if usable := n.Capacity[r] - n.Reserved[r]; usable > 0 {
					free = 1 - float64(used)/float64(usable)
				}
				score -= math.Pow(10, free)
			}
			return min(max(score, 0), 18)
		}),
	}
}

// In the two spread scores, each node is a datacenter, and uses one "allocs" for each allocation of the job.
var allocs = props.Shape{Resources: []string{"allocs"}}

func emptiedSpreadValue(faulty bool) props.Suite {
	return ranking.Scores[ranking.Candidates]{Shape: allocs, Score: scoreEach(func(c ranking.Candidates, n ranking.Node) float64 {
		var counts []float64
		for _, other := range c.Nodes {
			counts = append(counts, float64(other.Used["allocs"]))
		}
		count, least, most := float64(n.Used["allocs"]), slices.Min(counts), slices.Max(counts)
		switch {
		case least == most, count != least && least == 0:
			return -1
		case count != least:
			return (least - count) / least
		case least == 0 && !faulty:
			return 1
		}
		return (most - least) / least
	})}
}

func zeroPercentTarget(faulty bool) props.Suite {
	type spread struct{ Count, Percent int }
	gen := func(s *draw.Source) spread { return spread{s.Int(1, 100), s.Int(0, 100)} }
	return props.Given(gen, func(s spread) props.Suite {
		return ranking.Scores[ranking.Candidates]{Shape: allocs, Score: scoreEach(func(_ ranking.Candidates, n ranking.Node) float64 {
			desired := float64(s.Count*s.Percent) / 100
			if desired == 0 && !faulty {
				return -1
			}
			return (desired - float64(n.Used["allocs"]+1)) / desired
		})}
	})
}
