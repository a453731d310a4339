package replay_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/kernels/frag"
)

// balanced prefers the node that is left with CPU and GPU in the proportion that
// it was built with, so that neither strands the other.
func balanced(n *replay.Node, p *replay.Pod) (score, gpu int) {
	built := n.Capacity()
	cpuLeft := int(100 * (n.CPU() - p.CPU()) / max(built.CPU, 1))
	gpuLeft := 100 * (n.Total() - p.Demand()) / max(built.GPUs*trace.WholeGPU, 1)
	return -max(cpuLeft-gpuLeft, gpuLeft-cpuLeft) - gpuLeft, replay.TightestGPU
}

// A policy of your own runs beside the paper's six and fgd-balance.
func Example() {
	results, err := replay.Run(context.Background(), replay.Study{
		Nodes:     trace.SyntheticNodes(),
		Workloads: []replay.Workload{{Name: "synthetic", Pods: trace.SyntheticPods()}},
		Policies:  append(replay.PaperPolicies(), replay.FGDBalance(), replay.ByScore("balanced", balanced)),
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
	// Experiments: 24, on 1213 nodes with 6212 GPUs, up to a load of 130%.
	// After the last arrival, as means over the seeds. Percentages are of all GPU, ± the standard deviation.
	// "That fitted" counts the refused pods that a node had room for. "Against FGD" is the difference in
	// allocation on the same arrivals, with its 95% interval.
	//
	// synthetic
	//   policy             allocated %     fragmented %    pods refused   that fitted   against FGD
	//   01-Random           90.90 ± 0.63     9.02 ± 0.61     2372              0         -4.86 [-6.30, -3.42]
	//   02-DotProd          93.40 ± 0.08     6.58 ± 0.08     2593              0         -2.36 [-2.68, -2.05]
	//   03-GpuClustering    93.20 ± 0.44     6.75 ± 0.45     2606              0         -2.55 [-3.79, -1.32]
	//   04-GpuPacking       93.20 ± 0.44     6.77 ± 0.45     2607              0         -2.56 [-3.77, -1.35]
	//   05-BestFit          94.21 ± 0.02     5.76 ± 0.03     2529              0         -1.55 [-1.73, -1.36]
	//   06-FGD              95.76 ± 0.06     4.21 ± 0.06     2420              0
	//   balanced            95.35 ± 0.15     4.64 ± 0.15     2435              0         -0.41 [-0.65, -0.17]
	//   fgd-balance         96.33 ± 0.03     3.64 ± 0.03     2333              0         +0.57 [+0.42, +0.72]
}

// cpuAware is FGD, unrounded, with a charge for GPU that is left without CPU.
func cpuAware(typical []frag.Entry) (replay.Policy, error) {
	var cores, gpus float64
	for _, e := range typical {
		if e.Pod.GPUs() > 0 {
			cores += e.Freq * float64(e.Pod.CPU())
			gpus += e.Freq * float64(e.Pod.GPUs()*e.Pod.Milli())
		}
	}
	stranded := func(cpu int64, gpu int) float64 { return max(0, float64(gpu)-float64(cpu)*gpus/max(cores, 1)) }
	return replay.ByScore("cpu-aware", func(n *replay.Node, p *replay.Pod) (score, gpu int) {
		_, gpu = n.Descent(p)
		rise := stranded(n.CPU()-p.CPU(), n.Total()-p.Demand()) - stranded(n.CPU(), n.Total())
		return int(math.Round(n.DescentOn(p, gpu) - rise)), gpu
	}), nil
}

func ExamplePerExperiment() {
	results, err := replay.Run(context.Background(), replay.Study{
		Nodes:     trace.SyntheticNodes(),
		Workloads: []replay.Workload{{Name: "synthetic", Pods: trace.SyntheticPods()}},
		Policies:  []replay.Policy{replay.PerExperiment("cpu-aware", cpuAware)},
		Seeds:     []int64{42, 43, 44},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f%% allocated\n", results.Summaries()[0].Allocation.Mean)
	// Output: 96% allocated
}
