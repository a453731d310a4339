package cluster

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"
)

// A Pod is the small part of a pod that scheduling depends on. A large cluster's
// whole pods would take gigabytes.
type Pod struct {
	Namespace, Name string
	Owner           string // its controller's kind and name, or else its own name
	Labels          map[string]string
	GPUAnnotations  map[string]string // those whose key has "gpu" in it

	Request          Resources
	DeviceRequests   []Resources // of each container that asks for an extended resource
	Placement        Placement
	Priority         int32
	PreemptionPolicy corev1.PreemptionPolicy
	Constraints      []Constraint
	Scheduler        string

	NodeName      string
	Node          *Node // nil if it waits, or its node is not in the input
	NominatedNode string
	Start         time.Time // zero if it has not started
	Created       bool      // whether an API server has seen it

	priorityClass, runtimeClass        string
	hasPriority, hasOverhead, finished bool
}

// ID returns the namespace and the name, with a slash between them.
func (p *Pod) ID() string { return id(p.Namespace, p.Name) }

func newPod(pod *corev1.Pod) (*Pod, error) {
	spec, status := &pod.Spec, &pod.Status
	if len(spec.Containers) == 0 {
		return nil, errors.New("it has no containers; is the file cut off?")
	}
	defaultRequests(pod)
	p := &Pod{
		Namespace: pod.Namespace,
		Name:      cmp.Or(pod.Name, pod.GenerateName),
		Owner:     pod.Name,
		Labels:    pod.Labels,

		// A pod that is being resized holds the larger of its old and new requests.
		Request:          resourcesOf(resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{UseStatusResources: true})),
		Placement:        placementOf(spec),
		Priority:         ptr.Deref(spec.Priority, 0),
		PreemptionPolicy: ptr.Deref(spec.PreemptionPolicy, ""),
		Constraints:      constraintsOf(spec),
		Scheduler:        cmp.Or(spec.SchedulerName, corev1.DefaultSchedulerName),

		NodeName:      spec.NodeName,
		NominatedNode: status.NominatedNodeName,
		Start:         ptr.Deref(status.StartTime, metav1.Time{}).Time,
		Created:       pod.UID != "" || status.Phase != "",

		priorityClass: spec.PriorityClassName,
		runtimeClass:  ptr.Deref(spec.RuntimeClassName, ""),
		hasPriority:   spec.Priority != nil,
		hasOverhead:   spec.Overhead != nil,
		finished:      status.Phase == corev1.PodSucceeded || status.Phase == corev1.PodFailed,
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		p.Owner = owner.Kind + "/" + owner.Name
	}
	for key, value := range pod.Annotations {
		if strings.Contains(key, "gpu") {
			if p.GPUAnnotations == nil {
				p.GPUAnnotations = map[string]string{}
			}
			p.GPUAnnotations[key] = value
		}
	}
	for _, container := range containersOf(spec) {
		for name, quantity := range container.Resources.Requests {
			if strings.Contains(string(name), "/") && !quantity.IsZero() {
				p.DeviceRequests = append(p.DeviceRequests, resourcesOf(container.Resources.Requests))
				break
			}
		}
	}
	return p, nil
}

func containersOf(spec *corev1.PodSpec) (all []*corev1.Container) {
	for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// A Constraint is something that kube-scheduler enforces and a [Placement] lacks.
type Constraint string

// The constraints.
const (
	PodAffinity     Constraint = "required pod affinity"
	PodAntiAffinity Constraint = "required pod anti-affinity"
	Spread          Constraint = "topology spread constraints"
	HostPorts       Constraint = "host ports"
	Volumes         Constraint = "persistent volumes"
	DeviceClaims    Constraint = "DRA resource claims"
	Gates           Constraint = "scheduling gates"
)

func constraintsOf(spec *corev1.PodSpec) (found []Constraint) {
	note := func(c Constraint, present bool) {
		if present {
			found = append(found, c)
		}
	}
	if a := spec.Affinity; a != nil {
		note(PodAffinity, a.PodAffinity != nil && len(a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0)
		note(PodAntiAffinity, a.PodAntiAffinity != nil && len(a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0)
	}
	note(Spread, slices.ContainsFunc(spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool {
		return c.WhenUnsatisfiable != corev1.ScheduleAnyway
	}))
	note(HostPorts, slices.ContainsFunc(containersOf(spec), func(c *corev1.Container) bool {
		return slices.ContainsFunc(c.Ports, func(p corev1.ContainerPort) bool { return p.HostPort != 0 || spec.HostNetwork })
	}))
	note(Volumes, slices.ContainsFunc(spec.Volumes, isPersistent))
	note(DeviceClaims, len(spec.ResourceClaims) > 0)
	note(Gates, len(spec.SchedulingGates) > 0)
	return found
}

// isPersistent reports whether kube-scheduler's volume filters look at v.
func isPersistent(v corev1.Volume) bool {
	return v.PersistentVolumeClaim != nil || v.Ephemeral != nil || v.GCEPersistentDisk != nil || v.AWSElasticBlockStore != nil ||
		v.AzureDisk != nil || v.Cinder != nil || v.VsphereVolume != nil || v.PortworxVolume != nil || v.ISCSI != nil || v.RBD != nil
}
