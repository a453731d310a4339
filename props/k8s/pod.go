package k8s

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/events"
)

// Pod converts a model into your Pod. A task's pod waits, and has the task's
// priority even if that is above the 10⁹ that a PriorityClass may have.
func Pod[T any, M props.Task | amounts.Pod | events.Pod](model M) T {
	var p pod
	switch m := any(model).(type) {
	case props.Task:
		p = taskPod(m)
	case amounts.Pod:
		p = pod{name: "pod", Pod: m}
	case events.Pod:
		p = eventPod(m)
	}
	return convert[T](p.object())
}

// DrawPod draws a pod that waits, for the Gen of a [props.Comparator], say. It is
// named as a controller would, its age and priority often tie with another's, and
// it may have init containers and sidecars. Pods of one name have one UID.
func DrawPod[T any](s *draw.Source) T {
	containers := func(prefix string, least int) []amounts.Container {
		return draw.List(s, least, 2, func(i int) amounts.Container {
			request := draw.Map(s, []string{"cpu", "memory", "gpu"}, func(string) int64 { return s.Int64(0, 1<<36) })
			return amounts.Container{Name: prefix + strconv.Itoa(i), Request: request, Sidecar: least == 0 && s.Bool()}
		})
	}
	p := pod{name: s.PodName(), created: s.Int64(0, 5), priority: draw.OneOf[int32](s, 0, 0, 0, 1, 1000, -10, maxPriority)}
	p.Init, p.Containers = containers("init", 0), containers("c", 1)
	return convert[T](p.object())
}

// A pod has all that any model says of one.
type pod struct {
	amounts.Pod
	name, uid string
	version   int
	job, node string
	phase     events.Phase
	priority  int32
	created   int64

	gated, terminating bool

	selector map[string]string
	spreadBy string
	maxSkew  int
}

const jobLabel = "app.kubernetes.io/instance"

func requesting(request props.Resources) amounts.Pod {
	return amounts.Pod{Containers: []amounts.Container{{Name: "main", Request: request}}}
}

func taskPod(t props.Task) pod {
	return pod{Pod: requesting(t.Request), name: t.Name, job: t.Job, priority: t.Priority, created: t.Start}
}

func eventPod(e events.Pod) pod {
	p := pod{name: e.Name, uid: e.UID, version: e.Version, job: e.Group, node: e.Node, phase: e.Phase, terminating: e.Terminating}
	for i, c := range e.Containers {
		p.Containers = append(p.Containers, amounts.Container{Name: "c" + strconv.Itoa(i), Request: c.Request})
	}
	return p
}

// jobPod is told by devices what to request for a container that needs some.
func jobPod(job cluster.Job, m cluster.Pod, devices func(cluster.Container) props.Resources) pod {
	p := pod{
		Pod: requesting(m.Request), name: m.Name, job: job.Name, node: m.Node, priority: job.Priority, created: job.Created,
		gated: m.Gated, terminating: m.Terminating, selector: job.NodeSelector, spreadBy: job.SpreadBy, maxSkew: job.MaxSkew,
	}
	for _, c := range m.Containers {
		if c.Count == cluster.All {
			panic(fmt.Errorf("k8s: %s asks for all devices of its node, which a pod's resources cannot say; turn off cluster.AllDevices", m.Name))
		}
		p.Containers = append(p.Containers, amounts.Container{Name: c.Name, Request: devices(c)})
	}
	return p
}

func (p pod) object() fields {
	o := namespaced("Pod", p.name, p.created)
	meta, status := o.in("metadata"), o.in("status")
	identify(o, p.uid, p.version)
	if p.job != "" {
		meta.in("labels")[jobLabel] = p.job
	}
	if p.terminating {
		meta["deletionTimestamp"], meta["deletionGracePeriodSeconds"] = timestamp(p.created+30), 30
	}
	o["spec"], status["phase"] = p.spec(), string(cmp.Or(p.phase, events.Pending))
	if p.node != "" {
		status["phase"], status["startTime"] = string(cmp.Or(p.phase, events.Running)), timestamp(p.created)
	}
	return o
}

// identify is for the models that tell apart objects of one name, and their versions.
func identify(o fields, modelUID string, version int) {
	if meta := o.in("metadata"); modelUID != "" {
		meta["uid"], meta["resourceVersion"] = uid(o["kind"].(string), modelUID), strconv.Itoa(version)
	}
}

func (p pod) spec() fields {
	spec := fields{"containers": containers(p.Containers), "priority": p.priority}.
		with("initContainers", containers(p.Init)).
		with("resources", requirements(p.Request)).
		with("overhead", resourceList(p.Overhead)).
		with("runtimeClassName", p.runtimeClassName()).
		with("priorityClassName", priorityClassName(p.priority)).
		with("nodeName", p.node).
		with("nodeSelector", labels(p.selector))
	if p.gated {
		spec["schedulingGates"] = []fields{{"name": "example.com/gate"}}
	}
	if p.spreadBy != "" {
		spec["topologySpreadConstraints"] = []fields{{
			"topologyKey": labelName(p.spreadBy), "maxSkew": p.maxSkew, "whenUnsatisfiable": "DoNotSchedule",
			"labelSelector": fields{"matchLabels": fields{jobLabel: p.job}},
		}}
	}
	return spec
}

func containers(models []amounts.Container) (list []fields) {
	for _, m := range models {
		c := fields{"name": m.Name, "image": "registry.k8s.io/pause:3.10"}.with("resources", requirements(m.Request))
		if m.Sidecar {
			c["restartPolicy"] = "Always"
		}
		list = append(list, c)
	}
	return list
}

// classes are those without which the API server refuses the pod's priority and overhead.
func (p pod) classes() (classes []fields) {
	if p.priority != 0 {
		classes = append(classes, priorityClass(priorityClassName(p.priority), p.priority))
	}
	if name := p.runtimeClassName(); name != "" {
		overhead := fields{"podFixed": resourceList(p.Overhead)}
		classes = append(classes, object("RuntimeClass", name, 0).with("handler", "runc").with("overhead", overhead))
	}
	return classes
}

// maxPriority is the highest that a user's class may have.
const maxPriority = 1_000_000_000

func priorityClass(name string, value int32) fields {
	class := object("PriorityClass", name, 0)
	class["value"] = value
	return class
}

func priorityClassName(priority int32) string {
	if priority == 0 {
		return ""
	}
	return "priority-" + strings.Replace(strconv.Itoa(int(priority)), "-", "minus-", 1)
}

func (p pod) runtimeClassName() string {
	if len(p.Overhead) == 0 {
		return ""
	}
	return "overhead-" + uid("RuntimeClass", fmt.Sprint(p.Overhead))[:8]
}

// budget forbids the pod's eviction. It selects the pod by a label, which it adds.
func budget(pod fields) fields {
	const label = "app.kubernetes.io/name"
	name := pod.name()
	pod.in("metadata").in("labels")[label] = name
	return namespaced("PodDisruptionBudget", name, 0).
		with("spec", fields{"minAvailable": 1, "selector": fields{"matchLabels": fields{label: name}}}).
		with("status", fields{"disruptionsAllowed": 0, "currentHealthy": 1, "desiredHealthy": 1, "expectedPods": 1})
}
