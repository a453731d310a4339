package kube_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/kube"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

func importanceOf(t props.Task) kube.Importance {
	return kube.Importance{Priority: t.Priority, Started: true, Start: t.Start}
}

type preemption struct {
	node      *kube.Node
	preemptor *kube.Preemptor
}

// preemptionOf puts the protected tasks under one budget, which allows so many evictions.
func preemptionOf(p props.Preemption, allowed int64) preemption {
	pods := make([]kube.Pod, len(p.Tasks))
	for i, task := range p.Tasks {
		pods[i] = kube.Pod{Importance: importanceOf(task), Request: check.Dense[int64](task.Request)}
		if task.Protected {
			pods[i].Budgets = []int{0}
		}
	}
	return preemption{
		check.Must(kube.NewNode(check.Dense[int64](p.Capacity), 110, pods)),
		check.Must(kube.NewPreemptor(p.Preemptor.Priority, check.Dense[int64](p.Preemptor.Request), []int64{allowed})),
	}
}

func TestVictimsSuite(t *testing.T) {
	suite := func(allowed int64) props.Suite {
		return props.Victims[props.Preemption]{
			Select: func(p props.Preemption) (names []string, err error) {
				in := preemptionOf(p, allowed)
				victims, _, err := in.preemptor.AppendVictims(nil, in.node)
				for _, i := range victims {
					names = append(names, p.Tasks[i].Name)
				}
				return names, err
			},
			Eligible: func(preemptor, task props.Task) bool { return task.Priority < preemptor.Priority },
		}
	}
	claims := props.Claim(props.VictimsSufficient, props.VictimsNeeded, props.VictimsMinimal, props.VictimsComplete, props.VictimsLowest, props.CallAnyOrder)
	ties := props.Waive(props.CallAnyOrder, "of pods with equal priority and start, the one listed first is kept")
	t.Run("ample budget", func(t *testing.T) { props.Test(t, suite(110), props.Cases(1000), claims, ties) })
	t.Run("spent budget", func(t *testing.T) {
		props.Test(t, suite(0), props.Cases(1000), claims, ties,
			props.Waive(props.VictimsLowest, "a protected pod is kept before an unprotected one of higher priority"))
	})
}

func TestChoiceSuite(t *testing.T) {
	type candidate struct {
		Violations int64
		Victims    []kube.Importance // the most important first
	}
	props.Test(t, props.Choice[candidate]{
		Gen: func(s *draw.Source) candidate {
			c := candidate{Violations: s.Int64(0, 1)}
			for _, task := range (props.Shape{MaxItems: 6}).Tasks(s) {
				c.Victims = append(c.Victims, importanceOf(task))
			}
			slices.SortFunc(c.Victims, func(a, b kube.Importance) int {
				return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Start, b.Start))
			})
			return c
		},
		Choose: func(list []candidate) (int, error) {
			var candidates []kube.Candidate
			for _, c := range list {
				candidates = append(candidates, check.Must(kube.NewCandidate(c.Violations, c.Victims)))
			}
			return kube.PickNode(candidates), nil
		},
		Keys: []props.Key[candidate]{
			props.By(func(c candidate) int64 { return c.Violations }),
			props.By(func(c candidate) int32 { return c.Victims[0].Priority }),
			props.By(func(c candidate) (sum int64) {
				for _, victim := range c.Victims {
					sum += int64(victim.Priority) - math.MinInt32
				}
				return sum
			}),
			props.By(func(c candidate) int { return len(c.Victims) }),
			props.By(func(c candidate) int64 { return c.Victims[0].Start }).Descending(),
		},
	}, props.Cases(1000))
}

func TestNoAllocSuite(t *testing.T) {
	dst := make([]int, 0, 100)
	props.Test(t, props.NoAlloc[preemption]{
		Gen:  func(s *draw.Source) preemption { return preemptionOf(props.Shape{}.Preemption(s), s.Int64(0, 2)) },
		Call: func(in preemption) { _, _, _ = in.preemptor.AppendPlan(dst, []*kube.Node{in.node, in.node}) },
	}, props.Cases(100))
}
