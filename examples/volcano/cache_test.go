package volcano_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"volcano.sh/volcano/pkg/scheduler/api"
	"volcano.sh/volcano/pkg/scheduler/cache"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/events"
	"github.com/schedkern/schedkern/props/k8s"
)

func TestSchedulerCache(t *testing.T) {
	type state = *cache.SchedulerCache
	pod := k8s.Pod[*corev1.Pod, events.Pod]
	setNode := func(c state, n events.Node) { must(c.AddOrUpdateNode(k8s.Node[*corev1.Node](n))) }
	props.Test(t, events.Cache[state]{
		Shape: props.Shape{Max: 1 << 36},
		New:   func() state { return &cache.SchedulerCache{Nodes: map[string]*api.NodeInfo{}} },
		Nodes: events.Handlers[state, events.Node]{
			Add:    setNode,
			Update: func(c state, _, n events.Node) { setNode(c, n) },
			Delete: func(c state, n events.Node, _ bool) { must(c.RemoveNode(n.Name)) },
		},
		Pods: events.Handlers[state, events.Pod]{
			Add:    func(c state, p events.Pod) { c.AddPod(pod(p)) },
			Update: func(c state, old, p events.Pod) { c.UpdatePod(pod(old), pod(p)) },
			Delete: func(c state, p events.Pod, tombstone bool) {
				if tombstone {
					c.DeletePod(toolscache.DeletedFinalStateUnknown{Obj: pod(p)})
				} else {
					c.DeletePod(pod(p))
				}
			},
		},
		View: func(c state) any {
			idle := map[string][]resource{}
			for name, node := range c.Nodes {
				if node.Ready() {
					idle[name] = []resource{node.Idle.Clone(), node.FutureIdle()}
				}
			}
			return idle
		},
	}, props.Cases(200), props.WaiveIf(events.CacheRebuilt, "a node that is deleted and added again forgets its pods", nodeReturns))
}

func nodeReturns(history events.History) bool {
	deleted := map[string]bool{}
	for _, event := range history {
		if node, ok := event.Object.(events.Node); ok {
			if event.Kind == events.Add && deleted[node.Name] {
				return true
			}
			deleted[node.Name] = event.Kind == events.Delete || event.Kind == events.Tombstone
		}
	}
	return false
}
