package scheduler

import (
	"cmp"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

type division struct {
	gpus  float64
	teams []Team
}

var fairShares = props.Division[division, float64]{
	Shape: props.Shape{NoGuarantees: true, NoLimits: true},
	Build: func(p props.Pool) division {
		d := division{gpus: float64(p.Capacity)}
		for _, q := range p.Queues {
			d.teams = append(d.teams, Team{Weight: float64(max(q.Weight, 1)), Wants: float64(q.Demand)})
		}
		return d
	},
	Divide: func(d division, _ func()) ([]float64, error) { return FairShares(d.gpus, d.teams), nil },
}

func TestFairSharesBounds(t *testing.T) { props.Test(t, fairShares) }

func BenchmarkFairShares(b *testing.B) { props.Benchmark(b, fairShares) }

func BenchmarkVictims(b *testing.B) { props.Benchmark(b, victims) }

func BenchmarkCompareJobs(b *testing.B) {
	props.Benchmark(b, props.Comparator[Job]{Compare: CompareJobs})
}

func BenchmarkClone(b *testing.B) {
	pod := draw.Fill[Pod]()
	props.Benchmark(b, props.Copy[*Node]{
		Clone: (*Node).Clone,
		Gen: func(s *draw.Source) *Node {
			return &Node{Pods: draw.List(s, s.Size(), cmp.Or(s.Size(), 24), func(int) Pod { return pod(s) })}
		},
	}, props.Sizes(10, 100, 1000))
}
