package cluster_test

import (
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/cluster"
	"github.com/schedkern/schedkern/props/internal/suitetest"
)

func TestBenchmarksGiveASchedulerWork(t *testing.T) {
	right := toy("")
	for name, suite := range map[string]props.Suite{
		"admission": right.admission(everything), "division": right.division(tree), "placement": right.placement(everything),
		"preemption": right.preemption(0), "reclaim": right.preemption(tree), "cycle": right.cycle(0), "fairness": right.fairness(),
	} {
		if _, ok := suitetest.Benchmark(t, suite, props.Sizes(3)); !ok {
			t.Errorf("the benchmark of %s fails", name)
		}
	}
	idle := cluster.Cycle[cluster.Cluster]{Schedule: func(cluster.Cluster) (cluster.Decision, error) { return cluster.Decision{}, nil }}
	if _, ok := suitetest.Benchmark(t, idle, props.Sizes(3)); ok {
		t.Error("a scheduler that does nothing is timed")
	}
}
