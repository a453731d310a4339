package cycle_test

import (
	"maps"
	"testing"

	"github.com/schedkern/schedkern/examples/cycle"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
)

// The scheduler's jobs want any number of like pods, and its nodes here have one
// GPU, counted in thousandths.
var shape = cluster.Shape{Resources: []string{"cpu", "gpu"}, Max: 16}

// likePods gives all pods of a job one request, for some of each resource.
func likePods(c *cluster.Cluster) {
	for _, job := range c.Jobs {
		request := job.Pods[0].Request
		request = props.Resources{"cpu": max(request["cpu"], 1), "gpu": max(request["gpu"], 1)}
		for i := range job.Pods {
			job.Pods[i].Request = maps.Clone(request)
		}
	}
}

// schedule drops the bindings for which a job has no pod.
func schedule(c cluster.Cluster) (d cluster.Decision, _ error) {
	var nodes []frag.Node
	for _, n := range c.Nodes {
		free := c.Free(n.Name)
		node, err := frag.NewNode(max(free["cpu"], 0), []int{int(min(max(free["gpu"], 0), frag.Whole))}, "")
		if err != nil {
			return d, err
		}
		nodes = append(nodes, node)
	}
	var jobs []cycle.Job
	var ready [][]cluster.Pod
	for _, job := range c.Jobs {
		if pods := job.Ready(); len(pods) > 0 {
			jobs = append(jobs, cycle.Job{Name: job.Name, CPU: int(pods[0].Request["cpu"]), GPU: int(pods[0].Request["gpu"])})
			ready = append(ready, pods)
		}
	}
	if len(jobs) == 0 {
		return d, nil
	}
	scheduler, err := cycle.New(nodes, jobs)
	if err != nil {
		return d, err
	}
	bindings, err := scheduler.AppendCycle(nil)
	for _, b := range bindings {
		if pods := ready[b.Job]; len(pods) > 0 {
			d.Bind, ready[b.Job] = append(d.Bind, cluster.Binding{Pod: pods[0].Name, Node: c.Nodes[b.Node].Name}), pods[1:]
		}
	}
	return d, err
}

func TestCycleSuite(t *testing.T) {
	props.Test(t, cluster.Cycle[cluster.Cluster]{Schedule: schedule, Shape: shape, Adjust: likePods},
		props.Claim(props.PlacementComplete, props.CallRepeatable), props.Errors(), props.Cases(200))
}

// It goes on until nothing fits, so it is not strategy-proof.
func TestFairnessSuite(t *testing.T) {
	props.Test(t, cluster.Fairness[cluster.Cluster]{Schedule: schedule, Shape: shape, Adjust: likePods},
		props.Claim(cluster.FairnessPareto, cluster.FairnessEnvyFree, cluster.FairnessSharingIncentive), props.Errors(), props.Cases(200))
}
