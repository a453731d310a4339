package unseen

import (
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/events"
)

// A nodeInfo outlives its node for as long as pods are bound to it.
type nodeInfo struct {
	Node *events.Node
	Pods map[string]int64
	Used int64
}

type nodeCache map[string]*nodeInfo

func (c nodeCache) info(name string) *nodeInfo {
	if c[name] == nil {
		c[name] = &nodeInfo{Pods: map[string]int64{}}
	}
	return c[name]
}

func (c nodeCache) addPod(p events.Pod) {
	if p.Active() {
		n := c.info(p.Node)
		n.Pods[p.Name] = p.Request()["cpu"]
		n.Used += n.Pods[p.Name]
	}
}

func (c nodeCache) deletePod(p events.Pod, _ bool) {
	if n := c[p.Node]; n != nil {
		n.Used -= n.Pods[p.Name]
		delete(n.Pods, p.Name)
	}
}

// cacheSuite tests a cache through its snapshot, which is the room left on each node that listed accepts.
func cacheSuite(setNode func(nodeCache, events.Node), listed func(*nodeInfo) bool) props.Suite {
	return events.Cache[nodeCache]{
		New:  func() nodeCache { return nodeCache{} },
		Pods: events.Handlers[nodeCache, events.Pod]{Add: nodeCache.addPod, Delete: nodeCache.deletePod},
		Nodes: events.Handlers[nodeCache, events.Node]{
			Add:    setNode,
			Update: func(c nodeCache, _, n events.Node) { setNode(c, n) },
			Delete: func(c nodeCache, n events.Node, _ bool) { c.info(n.Name).Node = nil },
		},
		View: func(c nodeCache) any {
			idle := map[string]int64{}
			for name, n := range c {
				if listed(n) {
					idle[name] = n.Node.Capacity["cpu"] - n.Used
				}
			}
			return idle
		},
		Shape: props.Shape{Resources: []string{"cpu"}},
	}
}

func usedNotReset(faulty bool) props.Suite {
	return cacheSuite(func(c nodeCache, node events.Node) {
		n := c.info(node.Name)
		n.Node = &node
		if !faulty {
			n.Used = 0
		}
		for _, cpu := range n.Pods {
			n.Used += cpu
		}
	}, func(n *nodeInfo) bool { return n.Node != nil })
}

func strippedNode(faulty bool) props.Suite {
	return cacheSuite(func(c nodeCache, node events.Node) { c.info(node.Name).Node = &node },
		func(n *nodeInfo) bool { return n.Node != nil || faulty && len(n.Pods) > 0 })
}

// sharedConditions assumes a copy of the informer's pod on a node, and notes on it a bind that failed.
func sharedConditions(faulty bool) props.Suite {
	type condition struct{ Type, Reason string }
	type pod struct {
		Name, Node string
		Conditions []condition
	}
	type attempt struct {
		Pod       pod
		Node      string
		BindFails bool
	}
	return props.Function[attempt, pod]{Call: func(a attempt) (pod, error) {
		assumed := a.Pod
		if !faulty {
			assumed.Conditions = slices.Clone(a.Pod.Conditions)
		}
		assumed.Node = a.Node
		if a.BindFails {
			rejected := condition{"PodScheduled", "BindingRejected"}
			if i := slices.IndexFunc(assumed.Conditions, func(c condition) bool { return c.Type == rejected.Type }); i >= 0 {
				assumed.Conditions[i] = rejected
			} else {
				assumed.Conditions = append(slices.Clip(assumed.Conditions), rejected)
			}
		}
		return assumed, nil
	}}
}
