package kube

import (
	"cmp"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/kube"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
	"github.com/schedkern/schedkern/kernels/resource"
)

var (
	victimsOp = victims.Reloading(reloadVictims, readVictims)
	pickOp    = pickNode.Reloading(reloadPick, readPick)
)

// A loader fills a node and a preemptor from a case. Only its columns are kept.
type loader struct {
	columns resource.Columns
	row     []int64
}

func (l *loader) node(node *kube.Node, in *kuberef.VictimsIn) (err error) {
	if l.row, err = resource.Load(l.row, l.columns, in.Allocatable); err != nil {
		return err
	}
	return node.Load(l.row, in.MaxPods, len(in.Pods), func(i int) (_ kube.Pod, err error) {
		pod := &in.Pods[i]
		if !isInt32(pod.Priority) {
			return kube.Pod{}, errPriority(pod.Priority)
		}
		l.row, err = resource.Load(l.row, l.columns, pod.Request)
		return kube.Pod{Importance: importance(pod.Priority, pod.Start), Request: l.row, Budgets: pod.Budgets, Disrupted: pod.Disrupted}, err
	})
}

func (l *loader) preemptor(p *kube.Preemptor, in *kuberef.VictimsIn) (err error) {
	if !isInt32(in.Preemptor.Priority) {
		return errPriority(in.Preemptor.Priority)
	}
	if l.row, err = resource.Load(l.row, l.columns, in.Preemptor.Request); err != nil {
		return err
	}
	return p.Load(int32(in.Preemptor.Priority), l.row, len(in.Budgets), func(i int) (int64, error) { return in.Budgets[i], nil })
}

func reloadVictims(in kuberef.VictimsIn) (family.Call[kuberef.VictimsOut], error) {
	b := newBuilder(in)
	l := loader{columns: b.columns}
	var node kube.Node
	var preemptor kube.Preemptor
	call := victimsCall(&preemptor, &node)
	run := call.Run
	call.Run = func() error {
		if err := cmp.Or(l.node(&node, &in), l.preemptor(&preemptor, &in)); err != nil {
			return err
		}
		return run()
	}
	return call, b.err
}

func readVictims(in kuberef.VictimsIn) func() float64 {
	names := resourcesOf(in)
	return func() float64 {
		sum := in.MaxPods + in.Preemptor.Priority
		for _, name := range names {
			sum += in.Allocatable[name] + in.Preemptor.Request[name]
		}
		for _, allowed := range in.Budgets {
			sum += allowed
		}
		for i := range in.Pods {
			pod := &in.Pods[i]
			if sum += pod.Priority; pod.Start != nil {
				sum += *pod.Start
			}
			for _, name := range names {
				sum += pod.Request[name]
			}
			for _, budget := range pod.Budgets {
				sum += int64(budget)
			}
			for _, budget := range pod.Disrupted {
				sum += int64(budget)
			}
		}
		return float64(sum)
	}
}

func reloadPick(in kuberef.PickNodeIn) (call family.Call[kuberef.PickNodeOut], _ error) {
	var buffer []kube.Importance
	var node int
	candidates := in.Candidates
	candidate := func(i int) (int64, []kube.Importance, error) {
		c := &candidates[i]
		if len(buffer) < len(c.Victims) {
			buffer = make([]kube.Importance, len(c.Victims))
		}
		victims := buffer[:len(c.Victims)]
		for v, victim := range c.Victims {
			if !isInt32(victim.Priority) {
				return 0, nil, errPriority(victim.Priority)
			}
			victims[v] = importance(victim.Priority, victim.Start)
		}
		return c.Violations, victims, nil
	}
	call.Run = func() (err error) {
		node, err = kube.PickNodeFunc(len(candidates), candidate)
		return err
	}
	call.Out = func() kuberef.PickNodeOut { return kuberef.PickNodeOut{Node: node} }
	return call, nil
}

func readPick(in kuberef.PickNodeIn) func() float64 {
	return func() float64 {
		var sum int64
		for _, c := range in.Candidates {
			sum += c.Violations
			for _, victim := range c.Victims {
				if sum += victim.Priority; victim.Start != nil {
					sum += *victim.Start
				}
			}
		}
		return float64(sum)
	}
}
