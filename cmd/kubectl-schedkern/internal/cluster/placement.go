package cluster

import (
	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

// A Placement says which nodes a pod may run on, whatever they have free.
type Placement struct {
	NodeSelector map[string]string
	NodeAffinity *corev1.NodeSelector // the required part
	Tolerations  []corev1.Toleration
}

func placementOf(spec *corev1.PodSpec) Placement {
	p := Placement{NodeSelector: spec.NodeSelector, Tolerations: spec.Tolerations}
	if spec.Affinity != nil && spec.Affinity.NodeAffinity != nil {
		p.NodeAffinity = spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	return p
}

// Filter returns the function that says why a node is ruled out, or "" if it is
// not. It applies kube-scheduler's filters in kube-scheduler's order.
func (p Placement) Filter() func(*corev1.Node) string {
	required := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: corev1.PodSpec{
		NodeSelector: p.NodeSelector,
		Affinity:     &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: p.NodeAffinity}},
	}})
	cordon := []corev1.Taint{{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}}
	return func(node *corev1.Node) string {
		if node.Spec.Unschedulable && p.untolerated(cordon) != "" {
			return "cordoned"
		}
		if key := p.untolerated(node.Spec.Taints); key != "" {
			return Tainted(key)
		}
		// Like kube-scheduler, take a term that cannot be parsed as one that matches no node.
		if matches, _ := required.Match(node); !matches {
			return "excluded by node selector or affinity"
		}
		return ""
	}
}

// Tainted returns the reason that a filter gives for a taint with the given key.
func Tainted(key string) string { return "untolerated taint " + key }

// untolerated returns the key of the first taint that keeps the pod out, or "".
func (p Placement) untolerated(taints []corev1.Taint) string {
	const comparisons = true // Lt and Gt: an API server admits them only where they work
	taint, _ := corev1helpers.FindMatchingUntoleratedTaint(klog.Logger{}, taints, p.Tolerations, func(t *corev1.Taint) bool {
		return t.Effect == corev1.TaintEffectNoSchedule || t.Effect == corev1.TaintEffectNoExecute
	}, comparisons)
	return taint.Key
}
