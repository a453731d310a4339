package cluster_test

import (
	"cmp"
	"context"
	"fmt"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/draw"
)

var cpuOnly = []string{"cpu"}

// This function reads a limit of 0 as no limit.
func ExampleAdmission() {
	suite := cluster.Admission[cluster.Cluster]{
		Shape: cluster.Shape{Resources: cpuOnly, MaxQueues: 1},
		Admit: func(c cluster.Cluster) (bool, error) {
			job := c.Pending()
			for _, q := range c.Path(job.Queue) {
				if limit := q.Limit["cpu"]; limit > 0 && c.Usage(q.Name)["cpu"]+job.Request()["cpu"] > limit {
					return false, nil
				}
			}
			return true, nil
		},
	}
	fmt.Println(props.Run(context.Background(), suite, props.Cases(100)).Failure(cluster.QueueWithinLimits).Detail)
	// Output:
	// answer = true
	// job0 is admitted, but q0 may use 0 cpu, and this takes it to 1
}

// This function gives each queue what it wants, whether or not the cluster has it.
func ExampleDivision() {
	suite := cluster.Division[cluster.Cluster, int64]{
		Shape: cluster.Shape{Resources: cpuOnly, Without: cluster.Guarantees | cluster.Limits},
		Divide: func(c cluster.Cluster, _ func()) (map[string]map[string]int64, error) {
			parts := map[string]map[string]int64{}
			for _, q := range c.Queues {
				parts[q.Name] = c.Demand(q.Name)
			}
			return parts, nil
		},
	}
	fmt.Println(props.Run(context.Background(), suite, props.Cases(100)).Failure(props.DivisionWithinCapacity).Detail)
	// Output:
	// answer = {"q0": {"cpu": 1}}
	// the cluster has 0 cpu, and the queues below it get 1
}

// firstFit binds each pod to the first node with room. It knows nothing of gangs.
func firstFit(c cluster.Cluster) (bindings []cluster.Binding, _ error) {
	for _, job := range c.Jobs {
		for _, pod := range job.Ready() {
			for _, node := range c.Nodes {
				if pod.Request["cpu"] <= c.Free(node.Name)["cpu"] {
					bindings = append(bindings, cluster.Binding{Pod: pod.Name, Node: node.Name})
					c = c.Apply(cluster.Decision{Bind: bindings})
					break
				}
			}
		}
	}
	return bindings, nil
}

func ExamplePlacement() {
	suite := cluster.Placement[cluster.Cluster]{Place: firstFit, Shape: cluster.Shape{Resources: cpuOnly, With: cluster.Gangs}}
	fmt.Println(props.Run(context.Background(), suite, props.Cases(100)).Failure(cluster.GangMinimum).Detail)
	// Output:
	// answer = {Evict: {}, Bind: {{Pod: "job0-worker-0", Node: "n0", Devices: {}}}}
	// job0 needs 2 pods, and starts with 1
}

// This function evicts the first pod that runs, without asking whether that helps.
func ExamplePreemption() {
	suite := cluster.Preemption[cluster.Cluster]{
		Shape: cluster.Shape{Resources: cpuOnly},
		Preempt: func(c cluster.Cluster) (cluster.Decision, error) {
			for _, pod := range c.Pods() {
				if pod.Node != "" {
					return cluster.Decision{Evict: []string{pod.Name}}, nil
				}
			}
			return cluster.Decision{}, nil
		},
	}
	result := props.Run(context.Background(), suite, props.Claim(props.VictimsSufficient), props.Cases(100))
	fmt.Println(result.Failure(props.VictimsSufficient).Detail)
	// Output:
	// answer = {Evict: {"job0-worker-0"}, Bind: {}}
	// they are evicted in vain: with them gone, job1 still cannot start
}

func scheduleFirstFit(c cluster.Cluster) (cluster.Decision, error) {
	bindings, err := firstFit(c)
	return cluster.Decision{Bind: bindings}, err
}

func ExampleCycle() {
	suite := cluster.Cycle[cluster.Cluster]{Schedule: scheduleFirstFit, Shape: cluster.Shape{Resources: cpuOnly}}
	fmt.Println(props.Run(context.Background(), suite, props.Claim(props.PlacementComplete), props.Cases(100)).OK())
	// Output: true
}

// First come, first served wastes nothing, but is not fair.
func ExampleFairness() {
	suite := cluster.Fairness[cluster.Cluster]{Schedule: scheduleFirstFit, Shape: cluster.Shape{Resources: cpuOnly}}
	result := props.Run(context.Background(), suite, props.Claim(cluster.FairnessPareto, cluster.FairnessEnvyFree), props.Cases(100))
	fmt.Println(result.Failure(cluster.FairnessPareto) == nil, result.Failure(cluster.FairnessEnvyFree) == nil)
	// Output: true false
}

// A tree is the context of an order of queues.
func ExampleShape_Tree() {
	suite := props.Given(cluster.Shape{Resources: cpuOnly}.Tree, func(c cluster.Cluster) props.Suite {
		return props.Comparator[string]{
			Gen:     func(s *draw.Source) string { return draw.OneOf(s, c.Queues...).Name },
			Compare: func(a, b string) int { return cmp.Compare(c.Usage(a)["cpu"], c.Usage(b)["cpu"]) },
		}
	})
	fmt.Println(props.Run(context.Background(), suite, props.Cases(100)).OK())
	// Output: true
}
