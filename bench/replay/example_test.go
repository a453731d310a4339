package replay_test

import (
	"context"
	"log"
	"os"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
)

// balanced prefers the node that is left with CPU and GPU in the proportion that
// it was built with, so that neither strands the other.
func balanced(n *replay.Node, p *replay.Pod) (score, gpu int) {
	built := n.Capacity()
	cpuLeft := int(100 * (n.CPU() - p.CPU()) / max(built.CPU, 1))
	gpuLeft := 100 * (n.Total() - p.Demand()) / max(built.GPUs*trace.WholeGPU, 1)
	return -max(cpuLeft-gpuLeft, gpuLeft-cpuLeft) - gpuLeft, replay.TightestGPU
}

// A policy of your own runs beside the paper's six.
func Example() {
	results, err := replay.Run(context.Background(), replay.Study{
		Nodes:     trace.SyntheticNodes(),
		Workloads: []replay.Workload{{Name: "synthetic", Pods: trace.SyntheticPods()}},
		Policies:  append(replay.PaperPolicies(), replay.ByScore("balanced", balanced)),
		Seeds:     []int64{42, 43, 44},
		Audit:     true,
	})
	if err == nil {
		err = results.WriteText(os.Stdout) // or results.Save(dir)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// Experiments: 21, on 1213 nodes with 6212 GPUs, up to a load of 130%.
	// Percent of all GPU after the last arrival: mean and standard deviation over the seeds.
	//
	// synthetic
	//   policy             allocated %     fragmented %    allocated, against FGD
	//   01-Random           90.90 ± 0.63     9.02 ± 0.61    -4.86 ± 0.58
	//   02-DotProd          93.40 ± 0.08     6.58 ± 0.08    -2.36 ± 0.13
	//   03-GpuClustering    93.20 ± 0.44     6.75 ± 0.45    -2.55 ± 0.50
	//   04-GpuPacking       93.20 ± 0.44     6.77 ± 0.45    -2.56 ± 0.49
	//   05-BestFit          94.21 ± 0.02     5.76 ± 0.03    -1.55 ± 0.07
	//   06-FGD              95.76 ± 0.06     4.21 ± 0.06
	//   balanced            95.35 ± 0.15     4.64 ± 0.15    -0.41 ± 0.10
}
