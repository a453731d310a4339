// Package testcluster makes clusters for tests: generated objects, and a real
// control plane on loopback to create them in.
package testcluster

import (
	"fmt"
	"math/rand/v2"
	"time"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

// Namespaces are those of the generated pods.
var Namespaces = []string{"batch", "serving"}

// priorities are the values of the classes p0, p1 and so on.
var priorities = []int32{-5, 0, 10, 100, 1000, 5000}

// Classes returns the classes that generated pods name.
func Classes() []metav1.Object {
	classes := []metav1.Object{&nodev1.RuntimeClass{
		TypeMeta: typed("node.k8s.io/v1", "RuntimeClass"), ObjectMeta: metav1.ObjectMeta{Name: "sandbox"}, Handler: "sandbox",
		Overhead:   &nodev1.Overhead{PodFixed: amounts("cpu", "750m", "memory", "120Mi")},
		Scheduling: &nodev1.Scheduling{Tolerations: []corev1.Toleration{{Key: "dedicated", Operator: corev1.TolerationOpExists}}},
	}}
	class := func(name string, value int32) *schedulingv1.PriorityClass {
		c := &schedulingv1.PriorityClass{TypeMeta: typed("scheduling.k8s.io/v1", "PriorityClass"), ObjectMeta: metav1.ObjectMeta{Name: name}, Value: value}
		classes = append(classes, c)
		return c
	}
	for i, value := range priorities {
		class(fmt.Sprint("p", i), value)
	}
	class("default", 50).GlobalDefault = true
	class("patient", 5000).PreemptionPolicy = ptr.To(corev1.PreemptNever)
	return classes
}

// A Case is a nearly full cluster and a pod for it, all as before admission.
type Case struct {
	Objects []metav1.Object // nodes, then budgets, then pods; without the [Classes]
	Pod     *corev1.Pod
}

type generator struct {
	*rand.Rand
	starts []int // distinct, so that no two pods are equally important
}

// Generate returns the case of a seed.
func Generate(seed uint64) Case {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 18))}
	g.starts = g.Perm(1000)
	var c Case
	var pods []metav1.Object
	for i := range 2 + g.IntN(4) {
		node := g.node(fmt.Sprintf("node-%d-%d", seed, i))
		c.Objects = append(c.Objects, node)
		for j := range 3 + g.IntN(5) {
			pods = append(pods, g.boundPod(fmt.Sprintf("pod-%d-%d-%d", seed, i, j), node))
		}
	}
	pick(g, pods...).(*corev1.Pod).Status = corev1.PodStatus{Phase: corev1.PodPending}
	for i := range g.IntN(5) {
		c.Objects = append(c.Objects, g.budget(fmt.Sprint("budget-", i), pick(g, pods...)))
	}
	c.Objects, c.Pod = append(c.Objects, pods...), g.preemptor(fmt.Sprint("urgent-", seed))
	return c
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func typed(version, kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: version, Kind: kind}
}

func amounts(pairs ...string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for i := 0; i < len(pairs); i += 2 {
		list[corev1.ResourceName(pairs[i])] = resource.MustParse(pairs[i+1])
	}
	return list
}

func (g *generator) node(name string) *corev1.Node {
	n := &corev1.Node{TypeMeta: typed("v1", "Node"), ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"zone": pick(g, "a", "a", "b")}}}
	n.Status.Allocatable = amounts("cpu", pick(g, "10", "12", "15500m"), "memory", pick(g, "32Gi", "48G"), "pods", pick(g, "110", "110", "5"))
	if !g.oneIn(4) {
		n.Status.Allocatable["nvidia.com/gpu"] = resource.MustParse(pick(g, "4", "8"))
	}
	n.Status.Capacity = n.Status.Allocatable
	n.Spec.Unschedulable = g.oneIn(10)
	if g.oneIn(4) {
		effect := pick(g, corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute, corev1.TaintEffectPreferNoSchedule)
		n.Spec.Taints = []corev1.Taint{{Key: pick(g, "dedicated", "dedicated", corev1.TaintNodeUnreachable), Effect: effect}}
	}
	return n
}

// pod returns a pod whose main container asks for the given CPU.
func (g *generator) pod(name, cpu string) *corev1.Pod {
	p := &corev1.Pod{TypeMeta: typed("v1", "Pod"), ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: pick(g, Namespaces...)}}
	container := func(name string, list corev1.ResourceList) corev1.Container {
		if g.oneIn(4) {
			return corev1.Container{Name: name, Image: "app", Resources: corev1.ResourceRequirements{Limits: list}}
		}
		return corev1.Container{Name: name, Image: "app", Resources: corev1.ResourceRequirements{Requests: list, Limits: corev1.ResourceList{}}}
	}
	main := container("main", amounts("cpu", cpu, "memory", pick(g, "1e9", "4Gi", "6500M", "12Gi")))
	if g.oneIn(2) {
		main.Resources.Limits["nvidia.com/gpu"] = resource.MustParse(pick(g, "1", "1", "2", "4"))
	}
	p.Spec.Containers = []corev1.Container{main}
	if g.oneIn(4) {
		sidecar := container("sidecar", amounts("cpu", "0.5", "memory", "1Gi"))
		sidecar.RestartPolicy = ptr.To(corev1.ContainerRestartPolicyAlways)
		p.Spec.InitContainers = append(p.Spec.InitContainers, sidecar)
	}
	if g.oneIn(4) {
		p.Spec.InitContainers = append(p.Spec.InitContainers, container("fetch", amounts("cpu", pick(g, "1", "5"))))
	}
	switch g.IntN(12) {
	case 0:
		p.Spec.Resources = &corev1.ResourceRequirements{Requests: amounts("memory", "14Gi")}
	case 1:
		p.Spec.Resources = &corev1.ResourceRequirements{Limits: amounts("cpu", "9")}
	case 2:
		p.Spec.Resources = &corev1.ResourceRequirements{Limits: amounts("cpu", "3")}
		p.Spec.InitContainers, p.Spec.Containers[0].Resources = nil, corev1.ResourceRequirements{}
	case 3, 4:
		p.Spec.RuntimeClassName = ptr.To("sandbox")
	}
	return p
}

func (g *generator) boundPod(name string, node *corev1.Node) *corev1.Pod {
	p := g.pod(name, pick(g, "1", "1750m", "2.5", "3", "4"))
	p.Spec.NodeName, p.Spec.PriorityClassName = node.Name, pick(g, "", "p0", "p1", "p1", "p2", "p3", "p4", "p5")
	if !g.oneIn(6) {
		p.Labels = map[string]string{"app": pick(g, "x", "y", "z")}
	}
	start := metav1.NewTime(time.Date(2026, 1, 1, 0, g.starts[0], 0, 0, time.UTC))
	g.starts, p.Status = g.starts[1:], corev1.PodStatus{Phase: corev1.PodRunning, StartTime: &start}
	switch g.IntN(20) {
	case 0:
		p.Status.Phase = pick(g, corev1.PodSucceeded, corev1.PodFailed)
	case 1:
		p.DeletionTimestamp = &start
	}
	return p
}

// budget returns one that may have counted the eviction of the given pod already.
func (g *generator) budget(name string, pod metav1.Object) *policyv1.PodDisruptionBudget {
	b := &policyv1.PodDisruptionBudget{TypeMeta: typed("policy/v1", "PodDisruptionBudget"), ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: pod.GetNamespace()}}
	byApp := func(operator metav1.LabelSelectorOperator) *metav1.LabelSelector {
		return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: operator, Values: []string{"y", "z"}}}}
	}
	one := &metav1.LabelSelector{MatchLabels: map[string]string{"app": pick(g, "x", "y")}}
	b.Spec = policyv1.PodDisruptionBudgetSpec{
		MinAvailable: ptr.To(intstr.FromInt32(1)),
		Selector:     pick(g, one, one, byApp(metav1.LabelSelectorOpIn), byApp(metav1.LabelSelectorOpNotIn), &metav1.LabelSelector{}),
	}
	b.Status.DisruptionsAllowed = pick[int32](g, 0, 0, 1, 2)
	if g.oneIn(2) {
		b.Status.DisruptedPods = map[string]metav1.Time{pod.GetName(): metav1.Unix(1_800_000_000, 0)}
	}
	return b
}

func (g *generator) preemptor(name string) *corev1.Pod {
	p := g.pod(name, pick(g, "4", "5750m", "7", "8"))
	p.Spec.PriorityClassName = pick(g, "", "p3", "p4", "p4", "p5", "p5", "p5", "p5", "p5", "patient")
	switch g.IntN(10) {
	case 0:
		p.Spec.NodeSelector = map[string]string{"zone": "a"}
	case 1:
		notB := corev1.NodeSelectorRequirement{Key: "zone", Operator: corev1.NodeSelectorOpNotIn, Values: []string{"b"}}
		required := &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{notB}}}}
		p.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}}
	}
	if g.oneIn(3) {
		p.Spec.Tolerations = []corev1.Toleration{{Key: pick(g, "dedicated", corev1.TaintNodeUnschedulable, ""), Operator: corev1.TolerationOpExists}}
	}
	return p
}
