package cluster

import (
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Kind is a kind of object that is read.
type Kind struct {
	group, name, resource string
	versions              []string // to ask a server for, the best first
	without               string   // what its absence does to an answer
	add                   func(*objects, *jsontext.Decoder) error
}

// The kinds.
var (
	Nodes           = &Kind{"", "Node", "nodes", stable, "only DRA devices are known", decoded((*objects).addNode)}
	Pods            = &Kind{"", "Pod", "pods", stable, "every node looks empty", decoded((*objects).addPod)}
	Budgets         = &Kind{"policy", "PodDisruptionBudget", "poddisruptionbudgets", stable, "victims are chosen as if no disruption budget protected any pod", decoded((*objects).addBudget)}
	PriorityClasses = &Kind{"scheduling.k8s.io", "PriorityClass", "priorityclasses", stable, "a manifest that names no PriorityClass has priority 0, whatever the cluster's default", decoded((*objects).addPriorityClass)}
	RuntimeClasses  = &Kind{"node.k8s.io", "RuntimeClass", "runtimeclasses", stable, "a manifest gets no overhead from its RuntimeClass", decoded((*objects).addRuntimeClass)}
	Slices          = &Kind{"resource.k8s.io", "ResourceSlice", "resourceslices", draVersions, "GPUs that are offered through DRA are not counted", decoded((*objects).addSlice)}
	Claims          = &Kind{"resource.k8s.io", "ResourceClaim", "resourceclaims", draVersions, "GPUs that are offered through DRA all look idle", decoded((*objects).addClaim)}

	kinds = []*Kind{Nodes, Pods, Budgets, PriorityClasses, RuntimeClasses, Slices, Claims}

	stable      = []string{"v1"}
	draVersions = []string{"v1", "v1beta2", "v1beta1"}
)

// kindOf returns nil for a kind that is not read, such as Longhorn's "Node".
func kindOf(t metav1.TypeMeta) *Kind {
	for _, kind := range kinds {
		if strings.EqualFold(kind.name, strings.TrimSpace(t.Kind)) && (t.APIVersion == "" || kind.group == t.GroupVersionKind().Group) {
			return kind
		}
	}
	return nil
}

// A Slice is a DRA ResourceSlice of any version.
type Slice struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Driver   string                  `json:"driver"`
		NodeName string                  `json:"nodeName"`
		Pool     resourcev1.ResourcePool `json:"pool"`
		Devices  []struct {
			resourcev1.Device
			Basic *resourcev1.Device `json:"basic"` // where v1beta1 has all but the name
		} `json:"devices"`
	} `json:"spec"`
}

// objects are those read so far, each by its name.
type objects struct {
	nodes           map[string]*Node
	pods            map[string]*Pod
	budgets         map[string]*policyv1.PodDisruptionBudget
	priorityClasses map[string]*schedulingv1.PriorityClass
	defaultClass    *schedulingv1.PriorityClass
	runtimeClasses  map[string]*nodev1.RuntimeClass
	slices          map[string]*Slice
	claims          map[string]*resourcev1.ResourceClaim

	namespace string         // of a pod that names none
	known     map[*Kind]bool // seen in a file, or served
	forbidden []*Kind
	repeated  []string
}

func newObjects() *objects { return &objects{known: map[*Kind]bool{}} }

// put keeps the last object of each name, so that overlapping files count nothing twice.
func put[T any](o *objects, all *map[string]T, name string, object T) error {
	if *all == nil {
		*all = map[string]T{}
	}
	if _, ok := (*all)[name]; ok {
		o.repeated = append(o.repeated, name)
	}
	(*all)[name] = object
	return nil
}

func (o *objects) addNode(node *corev1.Node) error {
	if node.Name == "" {
		return errors.New("a node needs a name")
	}
	if node.Status.Allocatable == nil {
		node.Status.Allocatable = node.Status.Capacity // the API server's default
	}
	return put(o, &o.nodes, node.Name, &Node{Node: node, Allocatable: resourcesOf(node.Status.Allocatable), Requested: Resources{}})
}

func (o *objects) addPod(pod *corev1.Pod) error {
	pod.Namespace = cmp.Or(pod.Namespace, o.namespace, corev1.NamespaceDefault)
	p, err := newPod(pod)
	if err != nil {
		return err
	}
	return put(o, &o.pods, p.ID(), p)
}

func (o *objects) addBudget(budget *policyv1.PodDisruptionBudget) error {
	budget.Namespace = cmp.Or(budget.Namespace, corev1.NamespaceDefault)
	return put(o, &o.budgets, id(budget.Namespace, budget.Name), budget)
}

func (o *objects) addPriorityClass(class *schedulingv1.PriorityClass) error {
	// Of several defaults, admission takes the lowest.
	if class.GlobalDefault && (o.defaultClass == nil || class.Value < o.defaultClass.Value) {
		o.defaultClass = class
	}
	return put(o, &o.priorityClasses, class.Name, class)
}

func (o *objects) addRuntimeClass(class *nodev1.RuntimeClass) error {
	return put(o, &o.runtimeClasses, class.Name, class)
}

func (o *objects) addSlice(slice *Slice) error {
	for i := range slice.Spec.Devices {
		if device := &slice.Spec.Devices[i]; device.Basic != nil {
			device.Basic.Name = device.Name
			device.Device = *device.Basic
		}
	}
	return put(o, &o.slices, slice.Name, slice)
}

func (o *objects) addClaim(claim *resourcev1.ResourceClaim) error {
	claim.Namespace = cmp.Or(claim.Namespace, corev1.NamespaceDefault)
	return put(o, &o.claims, id(claim.Namespace, claim.Name), claim)
}
