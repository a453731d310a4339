package k8s

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/amounts"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/ranking"
)

// A Model is what [Core] converts.
type Model interface {
	cluster.Cluster | props.Offer | props.Preemption | props.Batch | ranking.Candidates | amounts.Pod | events.Objects | events.History
}

// Core converts a model into Nodes and Pods, the PriorityClasses and RuntimeClasses
// that those need, and a PodDisruptionBudget for each protected task.
//
// A request becomes the last pod, "pending". What a node uses or reserves becomes a
// pod that runs there. A history becomes the objects that exist at its end. Priorities
// above 10⁹ are lowered, in a way that keeps their order. Whole devices are counted
// as example.com/device; it panics at a shared one. Queues and gangs have no core
// kind: see [Volcano] and [Kueue].
func Core[M Model](model M) (o Objects) {
	switch m := any(model).(type) {
	case cluster.Cluster:
		for _, n := range m.Nodes {
			o.add(clusterNode(n))
		}
		for job, p := range m.Pods() {
			o.addPod(jobPod(job, p, wholeDevices))
		}
	case props.Offer:
		o.addNode(m.Node)
		o.addPod(pod{Pod: requesting(m.Request), name: "pending"})
	case ranking.Candidates:
		for _, n := range m.Nodes {
			o.addNode(props.Node{Name: n.Name, Capacity: n.Capacity, Used: n.Used})
			o.addHolder(n.Name, "reserved", n.Reserved)
		}
		o.addPod(pod{Pod: requesting(m.Request), name: "pending"})
	case props.Preemption:
		o.addNode(props.Node{Name: "n0", Capacity: m.Capacity})
		o.addTasks(m.Tasks, []props.Task{m.Preemptor})
	case props.Batch:
		for _, n := range m.Nodes {
			o.addNode(n)
		}
		o.addTasks(nil, m.Pods)
	case amounts.Pod:
		o.addPod(pod{Pod: m, name: "pod"})
	case events.History:
		return Core(m.Objects())
	case events.Objects:
		for _, n := range m.Nodes {
			o.add(eventNode(n))
		}
		for _, p := range m.Pods {
			o.addPod(eventPod(p))
		}
	}
	return o
}

// Pods lists pods of your own type, such as those of [DrawPod], after the
// PriorityClasses that they name. It is how a [props.Comparator] prints YAML.
func Pods[T any](pods []T) (o Objects) {
	for _, p := range pods {
		made := convert[fields](p)
		made["apiVersion"], made["kind"] = apiVersions["Pod"], "Pod" // clients leave these empty
		spec := convert[struct {
			PriorityClassName string
			Priority          int32
		}](made["spec"])
		if name := spec.PriorityClassName; name != "" && !strings.HasPrefix(name, "system-") {
			o.add(priorityClass(name, spec.Priority))
		}
		o.add(made)
	}
	return o
}

func wholeDevices(c cluster.Container) props.Resources {
	if len(c.Share) > 0 {
		panic(fmt.Errorf("k8s: the container %s shares a device, which only k8s.Volcano can say; turn off cluster.SharedDevices", c.Name))
	}
	return props.Resources{deviceResource: int64(c.Count)}
}

func (o *Objects) addPod(p pod) fields {
	made := p.object()
	o.add(append(p.classes(), made)...)
	return made
}

func (o *Objects) addNode(n props.Node) {
	o.add(node(n.Name, n.Capacity, nil))
	o.addHolder(n.Name, "used", n.Used)
}

func (o *Objects) addHolder(node, purpose string, held props.Resources) {
	if len(held) > 0 {
		o.addPod(pod{Pod: requesting(held), name: node + "-" + purpose, node: node})
	}
}

func (o *Objects) addTasks(running, waiting []props.Task) {
	tasks := slices.Concat(running, waiting)
	allowed := allowedPriorities(tasks)
	for i, task := range tasks {
		p := taskPod(task)
		if p.priority = allowed[task.Priority]; i < len(running) {
			p.node = "n0"
		}
		if made := o.addPod(p); task.Protected {
			o.add(budget(made))
		}
	}
}

// allowedPriorities maps each priority to the highest that a class may have and that keeps the order.
func allowedPriorities(tasks []props.Task) map[int32]int32 {
	allowed, above := map[int32]int32{}, int32(maxPriority+1)
	for _, task := range tasks {
		allowed[task.Priority] = task.Priority
	}
	for _, priority := range slices.Backward(slices.Sorted(maps.Keys(allowed))) {
		above = min(priority, above-1)
		allowed[priority] = above
	}
	return allowed
}

// guarantee is a queue's own or, where that is unset, the sum of its children's.
func guarantee(c cluster.Cluster, q cluster.Queue) props.Resources {
	amounts := childrensGuarantee(c, q)
	maps.Copy(amounts, q.Guarantee)
	return amounts
}

func childrensGuarantee(c cluster.Cluster, q cluster.Queue) props.Resources {
	sum := props.Resources{}
	for _, child := range c.Children(q.Name) {
		addTo(sum, guarantee(c, child))
	}
	return sum
}
