package yunikorn_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/apache/yunikorn-core/pkg/common/configs"
	"github.com/apache/yunikorn-core/pkg/common/resources"
	"github.com/apache/yunikorn-core/pkg/common/security"
	"github.com/apache/yunikorn-core/pkg/scheduler/objects"
	"github.com/apache/yunikorn-core/pkg/scheduler/ugm"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/common"
	"github.com/apache/yunikorn-scheduler-interface/lib/go/si"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

// A partition is put together as a PartitionContext does it, whose own scheduling is not exported.
type partition struct {
	root  *objects.Queue
	nodes objects.NodeCollection
	pods  []*objects.Allocation
}

func newQueues(c cluster.Cluster, mapping *objects.AppQueueMapping) map[string]*objects.Queue {
	settings := func(r props.Resources) map[string]string {
		text := map[string]string{}
		for name, amount := range r {
			text[name] = fmt.Sprint(amount)
		}
		return text
	}
	root, err := objects.NewConfiguredQueue(configs.QueueConfig{Name: "root", Parent: true}, nil, false, mapping)
	must(err)
	root.SetMaxResource(newResource(c.Total()))
	queues := map[string]*objects.Queue{"": root}
	for _, q := range c.Queues {
		queues[q.Name], err = objects.NewConfiguredQueue(configs.QueueConfig{
			Name: q.Name, Parent: len(c.Children(q.Name)) > 0,
			Resources: configs.Resources{Guaranteed: settings(q.Guarantee), Max: settings(q.Limit)},
		}, queues[q.Parent], false, mapping)
		must(err)
	}
	return queues
}

func newPartition(c cluster.Cluster) partition {
	ugm.GetUserManager().ClearUserTrackers()
	mapping := objects.NewAppQueueMapping()
	queues := newQueues(c, mapping)
	p := partition{root: queues[""], nodes: objects.NewNodeCollection("default")}
	for _, n := range c.Nodes {
		must(p.nodes.AddNode(objects.NewNode(&si.NodeInfo{NodeID: n.Name, SchedulableResource: newResource(n.Capacity).ToProto()})))
	}
	for _, job := range c.Jobs {
		queue := queues[job.Queue]
		app := objects.NewApplication(&si.AddApplicationRequest{ApplicationID: job.Name}, security.UserGroup{User: "user"}, nil, "")
		app.SetQueue(queue)
		queue.AddApplication(app)
		mapping.AddAppQueueMapping(job.Name, queue)
		for _, pod := range job.Pods {
			request := ask(props.Task{Name: pod.Name, Job: job.Name, Priority: job.Priority, Start: job.Created, Request: pod.Request})
			request.NodeID, request.AllocationTags[common.DomainYuniKorn+common.KeyRequiredNode] = pod.Node, job.NodeSelector["node"]
			allocation := objects.NewAllocationFromSI(request)
			if p.pods = append(p.pods, allocation); pod.Node == "" {
				must(app.AddAllocationAsk(allocation))
				continue
			}
			queue.IncAllocatedResource(allocation.GetAllocatedResource(), false)
			p.nodes.GetNode(pod.Node).AddAllocation(allocation)
			app.RecoverAllocationAsk(allocation)
			app.AddAllocation(allocation)
		}
	}
	return p
}

// schedule takes one step, as a cycle does: it places a pod, or reserves a node and preempts there.
func (p partition) schedule(preempt bool) (d cluster.Decision) {
	switch result := p.root.TryAllocate(p.nodes.GetNodeIterator, p.nodes.GetFullNodeIterator, p.nodes.GetNode, preempt); {
	case result == nil:
	case result.ResultType == objects.Allocated:
		d.Bind = []cluster.Binding{{Pod: result.Request.GetAllocationKey(), Node: result.NodeID}}
	default:
		id := result.Request.GetApplicationID()
		if queue := p.root.GetQueueByAppID(id); queue.GetApplication(id).Reserve(p.nodes.GetNode(result.NodeID), result.Request) == nil {
			queue.Reserve(id)
			p.root.TryReservedAllocate(p.nodes.GetNodeIterator)
		}
	}
	for _, pod := range p.pods {
		if pod.IsPreempted() {
			d.Evict = append(d.Evict, pod.GetAllocationKey())
		}
	}
	return d
}

// asYuniKorn counts pods as a resource, as its Kubernetes shim does, and drops a limit of only zeros, which it reads as none.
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

func TestTryAllocate(t *testing.T) {
	props.Test(t, cluster.Placement[partition]{
		Shape: cluster.Shape{With: cluster.Nesting | cluster.Guarantees | cluster.Limits | cluster.Overfull}, Adjust: asYuniKorn, Build: newPartition,
		Place: func(p partition) (all []cluster.Binding, _ error) {
			for d := p.schedule(false); len(d.Bind) > 0; d = p.schedule(false) {
				all = append(all, d.Bind...)
			}
			return all, nil
		},
	}, props.Claim(props.PlacementComplete, cluster.PlacementPriority), props.Cases(300))
}

func TestCycle(t *testing.T) {
	props.Test(t, cluster.Cycle[partition]{
		Shape: cluster.Shape{With: cluster.Nesting | cluster.Guarantees | cluster.Limits}, Adjust: asYuniKorn, Build: newPartition,
		Schedule: func(p partition) (cluster.Decision, error) { return p.schedule(false), nil },
	}, props.Claim(props.PlacementComplete), props.Cases(100))
}
