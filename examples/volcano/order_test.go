package volcano_test

import (
	"slices"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"volcano.sh/volcano/pkg/controllers/job/helpers"
	"volcano.sh/volcano/pkg/scheduler/api"
	"volcano.sh/volcano/pkg/scheduler/framework"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/k8s"
)

func TestTaskOrder(t *testing.T) {
	someNumbered := func(pods []*corev1.Pod) bool {
		numbered := func(p *corev1.Pod) bool { _, err := strconv.Atoi(helpers.GetPodIndexUnderTask(p)); return err == nil }
		return slices.ContainsFunc(pods, numbered) && slices.ContainsFunc(pods, func(p *corev1.Pod) bool { return !numbered(p) })
	}
	ssn := session(k8s.Objects{}, "{name: priority}")
	props.Test(t, props.Comparator[*corev1.Pod]{
		Gen:  k8s.DrawPod[*corev1.Pod],
		ID:   (*corev1.Pod).GetName,
		Less: func(a, b *corev1.Pod) bool { return ssn.TaskOrderFn(api.NewTaskInfo(a), api.NewTaskInfo(b)) },
	}, props.Claim(props.ComparatorTotal), props.Cases(300), props.Print(k8s.Pods[*corev1.Pod]),
		props.WaiveIf(props.ComparatorTransitive, "two pods with an index are ordered by it, and others by age", someNumbered))
}

// order draws a cluster, and compares the things of it that have the names, in a session with the plugins.
func order(gen func(*draw.Source) cluster.Cluster, plugins string, names func(cluster.Cluster) []string, less func(*framework.Session, string, string) bool) props.Suite {
	return props.Given(gen, func(c cluster.Cluster) props.Suite {
		ssn, names := session(k8s.Volcano(c), plugins), names(c)
		if len(names) == 0 {
			names = []string{""}
		}
		return props.Comparator[string]{
			Gen:  func(s *draw.Source) string { return draw.OneOf(s, names...) },
			Less: func(a, b string) bool { return a != "" && less(ssn, a, b) },
		}
	})
}

func TestJobOrder(t *testing.T) {
	jobs := func(c cluster.Cluster) (names []string) {
		for _, job := range c.Jobs {
			names = append(names, "default/"+job.Name)
		}
		return names
	}
	less := func(ssn *framework.Session, a, b string) bool {
		return ssn.JobOrderFn(ssn.Jobs[api.JobID(a)], ssn.Jobs[api.JobID(b)])
	}
	props.Test(t, order(cluster.Shape{With: cluster.Gangs}.Cluster, "{name: priority}, {name: gang}, {name: drf}", jobs, less),
		props.Claim(props.ComparatorTotal), props.Cases(200), props.Print(k8s.Volcano))
}

func queueLess(ssn *framework.Session, a, b string) bool {
	return ssn.QueueOrderFn(ssn.Queues[api.QueueID(a)], ssn.Queues[api.QueueID(b)])
}

func TestProportionQueueOrder(t *testing.T) {
	withJobs := func(c cluster.Cluster) (names []string) { // the plugin knows no others
		for _, job := range c.Jobs {
			names = append(names, job.Queue)
		}
		return names
	}
	props.Test(t, order(cluster.Shape{Without: cluster.Nesting}.Tree, "{name: proportion}", withJobs, queueLess),
		props.Claim(props.ComparatorTotal), props.Cases(200), props.Print(k8s.Volcano))
}

func TestCapacityQueueOrder(t *testing.T) {
	leaves := func(c cluster.Cluster) (names []string) {
		for _, q := range c.Queues {
			if len(c.Children(q.Name)) == 0 {
				names = append(names, q.Name)
			}
		}
		return names
	}
	branches := func(c cluster.Cluster) bool {
		return slices.ContainsFunc(c.Queues, func(q cluster.Queue) bool { return len(c.Children(q.Name)) > 1 })
	}
	props.Test(t, order(cluster.Shape{}.Tree, queueTree, leaves, queueLess),
		props.Claim(props.ComparatorTotal), props.Cases(200), props.Print(k8s.Volcano),
		props.WaiveIf(props.ComparatorTransitive, "siblings are ordered by share, but cousins whose parents tie by age", branches))
}
