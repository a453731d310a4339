package replay_test

import (
	"math/rand/v2"
	"testing"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
)

// variedStudy is a cluster of 8-GPU nodes, and pods of which each asks for another
// amount of CPU, as they do where requests are tuned automatically. One in four
// names a model, if there are models.
func variedStudy(nodes, pods int, models ...string) replay.Study {
	r := rand.New(rand.NewPCG(1, 2))
	study := replay.Study{Seeds: []int64{42}, Workloads: []replay.Workload{{Name: "varied"}}}
	for i := range nodes {
		n := trace.Node{CPU: 32_000 * int64(2+i%3), Memory: 512 << 10, GPUs: 8}
		if len(models) > 0 {
			n.Model = models[i%len(models)]
		}
		study.Nodes = append(study.Nodes, n)
	}
	for i := range pods {
		p := trace.Pod{CPU: int64(1000 + 12_000*i/pods), Memory: 4096 << r.IntN(4), GPUs: 1, Milli: trace.WholeGPU}
		switch percent := r.IntN(100); {
		case percent < 15:
			p.GPUs, p.Milli = 0, 0
		case percent < 60:
			p.Milli = 50 * (1 + r.IntN(19))
		case percent < 65:
			p.GPUs = 2 << r.IntN(3)
		}
		if len(models) > 0 && r.IntN(4) == 0 {
			p.Models = models[r.IntN(len(models))]
		}
		study.Workloads[0].Pods = append(study.Workloads[0].Pods, p)
	}
	return study
}

// BenchmarkVaried times one experiment with 3,000 distinct CPU requests on 1,200 nodes.
func BenchmarkVaried(b *testing.B) {
	timePolicies := func(models string, study replay.Study) {
		for _, policy := range append(replay.PaperPolicies(), replay.FGDBalance()) {
			study.Policies = []replay.Policy{policy}
			b.Run("models="+models+"/policy="+policy.Name(), func(b *testing.B) { timeStudy(b, study) })
		}
	}
	timePolicies("0", variedStudy(1200, 3000))
	timePolicies("4", variedStudy(1200, 3000, "T4", "A10", "P100", "V100"))
}
