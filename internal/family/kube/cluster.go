package kube

import (
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/kube/kuberef"
)

// planCluster is the operation of kube-plan-500, on a cluster with a case for each node.
func planCluster(nodes []kuberef.VictimsIn) (family.Setup, error) {
	first := &nodes[0]
	everything := kuberef.Resources{}
	for i, node := range nodes {
		if node.Preemptor.Priority != first.Preemptor.Priority || !maps.Equal(node.Preemptor.Request, first.Preemptor.Request) || !slices.Equal(node.Budgets, first.Budgets) {
			return nil, fmt.Errorf("case %d has another preemptor or other budgets than the first", i+1)
		}
		maps.Copy(everything, node.Allocatable)
		for _, pod := range node.Pods {
			maps.Copy(everything, pod.Request)
		}
	}
	for name := range everything {
		everything[name] = first.Allocatable[name]
	}
	first.Allocatable = everything
	return planOp.On(family.Given(cluster{len(nodes), func(i int) kuberef.VictimsIn { return nodes[i] }})), nil
}
