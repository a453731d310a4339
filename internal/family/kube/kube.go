// Package kube is the catalog's entry for kube-scheduler's preemption: the
// bindings of package kube to its cases, and their generators, laws and workloads.
package kube

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
)

// Family is the kube family.
var Family = family.Family{Name: "kube", Workloads: workloads, Curves: curves}

func init() { Family.Add(victims, pickNode) }

var victims = &family.Def[kuberef.VictimsIn, kuberef.VictimsOut]{
	Name:      "kube.victims",
	Summary:   "the pods that must leave one node",
	Reference: kuberef.Victims,
	Bind:      bindVictims,
	Generate:  drawVictims,
	Laws:      victimLaws,
	Checks:    []family.Check[kuberef.VictimsIn, kuberef.VictimsOut]{{Of: "Preemptor.AppendPlan", Run: checkPlan}},
}

var pickNode = &family.Def[kuberef.PickNodeIn, kuberef.PickNodeOut]{
	Name:      "kube.pick_node",
	Summary:   "the node on which preemption costs least",
	Reference: kuberef.PickNode,
	Bind:      bindPickNode,
	Generate:  drawPickNode,
	Laws:      pickLaws,
	Permits:   permitsNode,
}
