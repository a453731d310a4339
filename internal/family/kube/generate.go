package kube

import (
	"cmp"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/ptr"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
	"github.com/schedkern/schedkern/props/draw"
)

// A span is the range that one case draws its priorities, or its times, from.
// The narrow ones make ties, and the wide ones overflow.
type span struct{ lo, hi int64 }

func (r span) draw(s *draw.Source) int64 { return s.Int64(r.lo, r.hi) }

func drawPriorities(s *draw.Source) span {
	return draw.OneOf(s, span{0, 3}, span{0, 1}, span{-3, 3}, span{0, 1000}, span{math.MinInt32, math.MaxInt32},
		span{math.MinInt32, math.MinInt32 + 2}, span{math.MaxInt32 - 2, math.MaxInt32})
}

func drawTimes(s *draw.Source) span {
	return draw.OneOf(s, span{0, 3}, span{0, 1000}, span{math.MinInt64, math.MaxInt64}, span{math.MaxInt64 - 2, math.MaxInt64})
}

func drawStart(s *draw.Source, times span) *int64 {
	if !s.Chance(0.8) {
		return nil
	}
	return ptr.To(times.draw(s))
}

// drawBudgets draws distinct indices below n, or leaves the list out.
func drawBudgets(s *draw.Source, n int, chance float64) []int {
	if !s.Chance(chance) || n == 0 {
		return nil
	}
	if s.Chance(0.05) {
		return lists.Indices(n)
	}
	budgets := []int{}
	for _, budget := range draw.List(s, draw.OneOf(s, 0, 1, 1, 2), n+2, func(int) int { return s.Index(n) }) {
		if !slices.Contains(budgets, budget) {
			budgets = append(budgets, budget)
		}
	}
	return budgets
}

func drawVictims(s *draw.Source) kuberef.VictimsIn {
	names := s.Names(1, kernels.MaxResources, "cpu", "memory", "gpu", "pods")
	priorities, times := drawPriorities(s), drawTimes(s)
	largest := draw.OneOf[int64](s, 3, 3, 10, 4000, 1<<54, math.MaxInt64)

	var in kuberef.VictimsIn
	if s.Chance(0.6) {
		in.Budgets = draw.List(s, 0, 70, func(int) int64 { return s.Int64(0, draw.OneOf[int64](s, 1, 1, 4, math.MaxInt64)) })
	}
	used := kuberef.Resources{}
	in.Pods = draw.List(s, draw.OneOf(s, 0, 1, 2, 4), 300, func(int) kuberef.Pod {
		pod := kuberef.Pod{Priority: priorities.draw(s), Start: drawStart(s, times)}
		pod.Request = draw.Map(s, names, func(name string) int64 { return s.Int64(0, min(largest, math.MaxInt64-used[name])) })
		for name, amount := range pod.Request {
			used[name] += amount
		}
		pod.Budgets, pod.Disrupted = drawBudgets(s, len(in.Budgets), 0.7), drawBudgets(s, len(in.Budgets), 0.15)
		if len(pod.Disrupted) > 0 && s.Chance(0.3) { // a long list, the telling ones last
			pod.Disrupted = append(slices.Repeat(pod.Disrupted[:1], s.Int(1, 70)), pod.Budgets...)
		}
		return pod
	})

	// Most nodes are about full, so that some of the pods must go and not all.
	in.Allocatable = lists.ToMap(names, func(name string) (string, int64) { return name, used[name] })
	if s.Chance(0.5) {
		name := draw.OneOf(s, names...)
		if in.Allocatable[name] = s.Int64(0, used[name]+min(largest, math.MaxInt64-used[name])); s.Chance(0.2) {
			delete(in.Allocatable, name)
		}
	}
	pods := int64(len(in.Pods))
	in.MaxPods = draw.OneOf(s, 1000, 1000, 1000, pods+1, pods, pods, s.Int64(0, pods), math.MaxInt64)

	if in.Preemptor.Priority = min(priorities.hi+1, math.MaxInt32); s.Chance(0.3) {
		in.Preemptor.Priority = priorities.draw(s)
	}
	in.Preemptor.Request = draw.Map(s, names, func(name string) int64 { return s.Int64(0, in.Allocatable[name]/s.Int64(1, 3)) })
	if s.Chance(0.1) {
		in.Preemptor.Request[draw.OneOf(s, names...)] = s.Int64(0, largest)
	}
	return in
}

func drawPickNode(s *draw.Source) kuberef.PickNodeIn {
	priorities, times := drawPriorities(s), drawTimes(s)
	violations := draw.OneOf[int64](s, 0, 0, 1, 3, math.MaxInt64)
	drawVictim := func(int) kuberef.Victim {
		return kuberef.Victim{Priority: priorities.draw(s), Start: drawStart(s, times)}
	}
	// The later keys matter only between candidates that are much alike, so
	// candidates may take the first or all of their priorities from a model.
	model := byPriority(draw.List(s, draw.OneOf(s, 1, 2, 3), 4, drawVictim))
	shared := draw.OneOf(s, 0, 1, len(model), len(model))
	mostExtra := draw.OneOf(s, 0, 2, 40)
	return kuberef.PickNodeIn{Candidates: draw.List(s, draw.OneOf(s, 0, 2), 200, func(int) kuberef.Candidate {
		victims := draw.List(s, max(1-shared, 0), max(1-shared, mostExtra), drawVictim)
		for i := range victims {
			if shared > 0 {
				victims[i].Priority = min(victims[i].Priority, model[0].Priority)
			}
		}
		for _, victim := range model[:shared] {
			victims = append(victims, kuberef.Victim{Priority: victim.Priority, Start: drawStart(s, times)})
		}
		return kuberef.Candidate{Violations: s.Int64(0, violations), Victims: byPriority(victims)}
	})}
}

func byPriority(victims []kuberef.Victim) []kuberef.Victim {
	slices.SortStableFunc(victims, func(a, b kuberef.Victim) int { return cmp.Compare(b.Priority, a.Priority) })
	return victims
}
