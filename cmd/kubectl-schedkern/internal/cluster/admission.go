package cluster

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/labels"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"
)

// This file does to a manifest what an API server does when it creates the pod.
// A pod that comes from a server is left as it is.

// Admit completes a pod that [ReadPod] returned. It fails if the pod's priority
// cannot be known.
func (c *Cluster) Admit(p *Pod) error {
	if !c.objects.admitPriority(p) {
		return fmt.Errorf("pod %s: its PriorityClass %q is not among the priorityclasses that could be read; add it, or set spec.priority", p.ID(), p.priorityClass)
	}
	if !c.objects.admitRuntime(p) {
		c.Warnf("pod %s: its RuntimeClass %q is not in the input, so its overhead counts as 0", p.ID(), p.runtimeClass)
	}
	if !p.Created {
		for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
			p.Placement.tolerateByDefault(key)
		}
	}
	return nil
}

// defaultRequests takes each missing request from its limit.
func defaultRequests(pod *corev1.Pod) {
	for _, container := range containersOf(&pod.Spec) {
		fill(&container.Resources.Requests, container.Resources.Limits)
	}
	if whole := pod.Spec.Resources; whole != nil && len(whole.Limits) > 0 {
		// For CPU and memory, the containers' requests come before the pod's limit.
		summed := resourcehelper.AggregateContainerRequests(pod, resourcehelper.PodResourcesOptions{})
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			if quantity, ok := summed[name]; ok {
				fill(&whole.Requests, corev1.ResourceList{name: quantity})
			}
		}
		fill(&whole.Requests, whole.Limits)
	}
}

func fill(requests *corev1.ResourceList, defaults corev1.ResourceList) {
	for name, quantity := range defaults {
		if *requests == nil {
			*requests = corev1.ResourceList{}
		}
		if _, ok := (*requests)[name]; !ok {
			(*requests)[name] = quantity
		}
	}
}

// systemClasses are in every cluster.
var systemClasses = map[string]*schedulingv1.PriorityClass{
	"system-cluster-critical": {Value: 2_000_000_000},
	"system-node-critical":    {Value: 2_000_001_000},
}

// admitPriority reports whether p's priority is known.
func (o *objects) admitPriority(p *Pod) bool {
	if p.hasPriority && (p.Created || p.PreemptionPolicy != "") {
		return true
	}
	class := cmp.Or(o.priorityClasses[p.priorityClass], systemClasses[p.priorityClass])
	if p.priorityClass == "" {
		class = o.defaultClass
	}
	if class == nil {
		return p.hasPriority || p.priorityClass == ""
	}
	if !p.hasPriority {
		p.Priority = class.Value
	}
	p.PreemptionPolicy = cmp.Or(p.PreemptionPolicy, ptr.Deref(class.PreemptionPolicy, ""))
	return true
}

// admitRuntime reports whether p's overhead is known.
func (o *objects) admitRuntime(p *Pod) bool {
	if p.runtimeClass == "" {
		return true
	}
	class := o.runtimeClasses[p.runtimeClass]
	if class == nil {
		return p.hasOverhead || p.Created
	}
	// A created pod has what its class gave at the time, even if that was nothing.
	if p.Created && p.hasPriority {
		return true
	}
	if class.Overhead != nil && !p.hasOverhead {
		for name, amount := range resourcesOf(class.Overhead.PodFixed) {
			p.Request[name] += amount
		}
	}
	if s := class.Scheduling; s != nil {
		p.Placement.NodeSelector = labels.Merge(p.Placement.NodeSelector, s.NodeSelector)
		p.Placement.Tolerations = append(p.Placement.Tolerations, s.Tolerations...)
	}
	return true
}

// tolerateByDefault is the DefaultTolerationSeconds admission plugin.
func (p *Placement) tolerateByDefault(key string) {
	if !slices.ContainsFunc(p.Tolerations, func(t corev1.Toleration) bool {
		return (t.Key == key || t.Key == "") && (t.Effect == corev1.TaintEffectNoExecute || t.Effect == "")
	}) {
		p.Tolerations = append(p.Tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute})
	}
}
