package yunikorn_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
)

// schedule takes the steps of YuniKorn's loop, which is not exported: it places
// pods until none fits, or until a node is reserved for one that preempts.
func schedule(c cluster.Cluster, preempt bool) (d cluster.Decision, _ error) {
	context, err := load(c)
	if err != nil {
		return d, err
	}
	defer context.Stop()
	p := context.GetPartitionWithoutClusterID("default")
	for {
		result := p.GetQueue("root").TryAllocate(p.GetNodeIterator, p.GetFullNodeIterator, p.GetNode, preempt)
		if result == nil {
			return d, nil
		} else if result.ResultType == objects.Allocated {
			d.Bind = append(d.Bind, cluster.Binding{Pod: result.Request.GetAllocationKey(), Node: result.NodeID})
			continue
		}
		if app := p.GetApplication(result.Request.GetApplicationID()); app.Reserve(p.GetNode(result.NodeID), result.Request) == nil {
			app.GetQueue().Reserve(app.ApplicationID)
			p.GetQueue("root").TryReservedAllocate(p.GetNodeIterator)
		}
		for job, pod := range c.Pods() {
			if p.GetApplication(job.Name).GetAllocationAsk(pod.Name).IsPreempted() {
				d.Evict = append(d.Evict, pod.Name)
			}
		}
		return d, nil
	}
}

func place(c cluster.Cluster) (cluster.Decision, error) { return schedule(c, false) }

// asYuniKorn counts pods as a resource, as its Kubernetes shim does, and drops a
// limit of only zeros, which it reads as none.
func asYuniKorn(c *cluster.Cluster) {
	for _, job := range c.Jobs {
		for i, pod := range job.Pods {
			job.Pods[i].Request = props.Resources{"pods": 1}
			maps.Copy(job.Pods[i].Request, pod.Request)
		}
	}
	for _, n := range c.Nodes {
		n.Capacity["pods"] = 110
	}
	for _, q := range c.Queues {
		if resources.IsZero(newResource(q.Limit)) {
			clear(q.Limit)
		}
	}
}

const tree = cluster.Nesting | cluster.Guarantees | cluster.Limits

func TestQueueLimits(t *testing.T) {
	props.Test(t, cluster.Admission[cluster.Cluster]{
		Shape: cluster.Shape{With: tree | cluster.Overfull}, Adjust: asYuniKorn,
		Admit: func(c cluster.Cluster) (bool, error) {
			d, err := place(c)
			return len(d.Bind) > 0, err
		},
	}, props.Claim(cluster.AdmissionLends), props.Errors(), props.Cases(200))
}

func TestTryAllocate(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: tree | cluster.Overfull}, Adjust: asYuniKorn,
		Place: func(c cluster.Cluster) ([]cluster.Binding, error) {
			d, err := place(c)
			return d.Bind, err
		},
	}, props.Claim(props.PlacementComplete, cluster.PlacementPriority), props.Errors(), props.Cases(200))
}

func TestCycle(t *testing.T) {
	props.Test(t, cluster.Cycle[cluster.Cluster]{Shape: cluster.Shape{With: tree}, Adjust: asYuniKorn, Schedule: place},
		props.Claim(props.PlacementComplete), props.Errors(), props.Cases(50))
}

func TestFairness(t *testing.T) {
	props.Test(t, cluster.Fairness[cluster.Cluster]{Shape: cluster.Shape{With: cluster.Queues}, Schedule: place},
		props.Claim(cluster.FairnessPareto, cluster.FairnessEnvyFree, cluster.FairnessSharingIncentive), props.Errors(), props.Cases(50))
}

// Of sibling queues that each want one more unit, that with the least share of its limit comes first.
func TestQueueOrder(t *testing.T) {
	type queue struct{ Used, Free int64 }
	props.Test(t, props.Choice[queue]{
		Gen:  draw.Fill[queue](draw.Within(1, 100)),
		Keys: []props.Key[queue]{props.By(func(q queue) float64 { return float64(q.Used) / float64(q.Used+q.Free) })},
		Choose: func(siblings []queue) (int, error) {
			c := cluster.Cluster{Nodes: []cluster.Node{{Name: "n0", Capacity: props.Resources{"gpu": 10_000}}}}
			for i, q := range siblings {
				name := fmt.Sprint("q", i)
				c.Queues = append(c.Queues, cluster.Queue{Name: name, Limit: props.Resources{"gpu": q.Used + q.Free}})
				c.Jobs = append(c.Jobs, cluster.Job{Name: name, Queue: name, Pods: []cluster.Pod{
					{Name: name + "-runs", Request: props.Resources{"gpu": q.Used}, Node: "n0"}, {Name: name, Request: props.Resources{"gpu": 1}},
				}})
			}
			d, err := place(c)
			return slices.IndexFunc(c.Queues, func(q cluster.Queue) bool { return q.Name == d.Bind[0].Pod }), err
		},
	}, props.Only(props.ChoiceValid, props.ChoiceBest), props.Cases(100),
		props.WaiveIf(props.ChoiceBest, "fair-max-by-position", func(siblings []queue) bool {
			return len(siblings) > 2 && slices.ContainsFunc(siblings, func(q queue) bool { return q.Used+q.Free != siblings[0].Used+siblings[0].Free })
		}))
}
