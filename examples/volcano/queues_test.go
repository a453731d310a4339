package volcano_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"volcano.sh/volcano/pkg/scheduler/api"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/k8s"
)

const queueTree = "{name: gang}, {name: capacity, enableHierarchy: true}"

// noZeroLimits is for Volcano's reading of a capability of 0 cpu or memory, which is no limit.
func noZeroLimits(c *cluster.Cluster) {
	for _, q := range c.Queues {
		maps.DeleteFunc(q.Limit, func(name string, amount int64) bool { return name != "gpu" && amount == 0 })
	}
}

func TestJobEnqueueable(t *testing.T) {
	props.Test(t, cluster.Admission[cluster.Cluster]{
		Adjust: func(c *cluster.Cluster) {
			noZeroLimits(c)
			for i, job := range c.Jobs {
				c.Jobs[i].MinPods = len(job.Pods) // enqueue counts only a job's minimum
			}
		},
		Admit: func(c cluster.Cluster) (bool, error) {
			ssn := session(k8s.Volcano(c), queueTree)
			return ssn.JobEnqueueable(ssn.Jobs[api.JobID("default/"+c.Pending().Name)]), nil
		},
	}, props.Cases(200), props.Print(k8s.Volcano))
}

func TestAllocateInQueueTree(t *testing.T) {
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Nesting | cluster.Limits}, Adjust: noZeroLimits,
		Place: place(queueTree),
	}, props.Cases(200), props.Print(k8s.Volcano))
}

func TestAllocateInProportion(t *testing.T) {
	wantsTheRest := func(c cluster.Cluster) bool {
		for name, amount := range c.Pending().Request() {
			if amount > 0 && c.Demand("")[name] >= c.Total()[name] {
				return len(c.Queues) > 1
			}
		}
		return false
	}
	props.Test(t, cluster.Placement[cluster.Cluster]{
		Shape: cluster.Shape{With: cluster.Weights | cluster.Limits}, Adjust: noZeroLimits,
		Place: place("{name: gang}, {name: proportion}"),
	}, props.Cases(200), props.Print(k8s.Volcano),
		props.WaiveIf(cluster.PlacementProgress, "a queue's part stops just short of all that is left", wantsTheRest))
}

// gauges reads Volcano's metrics by name and label values. A plugin shows its shares nowhere else.
func gauges() map[string]float64 {
	families, err := prometheus.DefaultGatherer.Gather()
	must(err)
	values := map[string]float64{}
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			key := family.GetName()
			for _, label := range metric.GetLabel() {
				key += " " + label.GetValue()
			}
			values[key] = metric.GetGauge().GetValue()
		}
	}
	return values
}

func deserved(c cluster.Cluster, _ func()) (map[string]map[string]float64, error) {
	session(k8s.Volcano(c), "{name: proportion}")
	metrics, parts := gauges(), map[string]map[string]float64{}
	for _, job := range c.Jobs {
		parts[job.Queue] = map[string]float64{
			"cpu": metrics["volcano_queue_deserved_milli_cpu "+job.Queue],
			"gpu": metrics["volcano_queue_deserved_scalar_resources "+job.Queue+" nvidia.com/gpu"] / 1000,
		}
	}
	return parts, nil
}

func TestProportionDeserved(t *testing.T) {
	guaranteeAboveWeight := func(c cluster.Cluster) bool {
		var weights int64
		for _, q := range c.Queues {
			weights += q.Weight
		}
		return slices.ContainsFunc(c.Queues, func(q cluster.Queue) bool {
			return q.Guarantee["cpu"]*weights > c.Total()["cpu"]*q.Weight || q.Guarantee["gpu"]*weights > c.Total()["gpu"]*q.Weight
		})
	}
	allGPUsGuaranteed := func(c cluster.Cluster) bool {
		free := c.Total()["gpu"]
		for _, q := range c.Queues {
			free -= q.Guarantee["gpu"]
		}
		return free <= 0
	}
	props.Test(t, cluster.Division[cluster.Cluster, float64]{
		Shape: cluster.Shape{Without: cluster.Nesting, Resources: []string{"cpu", "gpu"}}, Divide: deserved, Slack: 0.1,
		Adjust: func(c *cluster.Cluster) {
			noZeroLimits(c)
			for i, q := range c.Queues {
				c.Queues[i].Weight = max(q.Weight, 1)
			}
		},
	}, props.Cases(100), props.Print(k8s.Volcano),
		props.WaiveIf(props.DivisionWithinCapacity, "a queue is raised to its guarantee, and no other is lowered", guaranteeAboveWeight),
		props.WaiveIf(props.DivisionBounds, "a capability is lost if all of its resource is guaranteed", allGPUsGuaranteed))
}
