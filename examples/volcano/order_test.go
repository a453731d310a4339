package volcano_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"volcano.sh/volcano/pkg/scheduler/api"
	"volcano.sh/volcano/pkg/scheduler/framework"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/k8s"
)

func TestTaskOrder(t *testing.T) {
	ssn := session(k8s.Objects{}, "enqueue", "{name: priority}")
	props.Test(t, props.Comparator[*corev1.Pod]{
		Gen:  k8s.DrawPod[*corev1.Pod],
		ID:   (*corev1.Pod).GetName,
		Less: func(a, b *corev1.Pod) bool { return ssn.TaskOrderFn(api.NewTaskInfo(a), api.NewTaskInfo(b)) },
	}, props.Claim(props.ComparatorTotal), props.Cases(500))
}

// order compares things of a cluster by name, in a session with the plugins.
func order(gen func(*draw.Source) cluster.Cluster, plugins string, names func(cluster.Cluster) []string, less func(*framework.Session, string, string) bool) props.Suite {
	return props.Given(gen, func(c cluster.Cluster) props.Suite {
		ssn := session(k8s.Volcano(c), "shuffle", plugins)
		return props.Comparator[string]{
			Gen:  func(s *draw.Source) string { return names(c)[s.Index(len(names(c)))] },
			Less: func(a, b string) bool { return less(ssn, a, b) },
		}
	})
}

func leaves(c cluster.Cluster) (names []string) {
	for _, q := range c.Queues {
		if len(c.Children(q.Name)) == 0 {
			names = append(names, q.Name)
		}
	}
	return names
}

func queueLess(ssn *framework.Session, a, b string) bool {
	return ssn.QueueOrderFn(ssn.Queues[api.QueueID(a)], ssn.Queues[api.QueueID(b)])
}

func TestProportionQueueOrder(t *testing.T) {
	props.Test(t, order(cluster.Shape{Without: cluster.Nesting}.Tree, "{name: proportion}", leaves, queueLess),
		props.Claim(props.ComparatorTotal), props.Cases(200))
}

func TestCapacityQueueOrder(t *testing.T) {
	props.Test(t, order(cluster.Shape{}.Tree, "{name: capacity, enableHierarchy: true}", leaves, queueLess),
		props.Claim(props.ComparatorTotal), props.Cases(200))
}

func TestJobOrder(t *testing.T) {
	jobs := func(c cluster.Cluster) []string {
		names := []string{""}
		for _, job := range c.Jobs {
			names = append(names, job.Name)
		}
		return names[min(1, len(c.Jobs)):]
	}
	props.Test(t, order(cluster.Shape{With: cluster.Gangs}.Cluster, "{name: priority}, {name: gang}, {name: drf}", jobs,
		func(ssn *framework.Session, a, b string) bool {
			return a != b && ssn.JobOrderFn(ssn.Jobs[api.JobID("default/"+a)], ssn.Jobs[api.JobID("default/"+b)])
		}), props.Claim(props.ComparatorTotal), props.Cases(200))
}
