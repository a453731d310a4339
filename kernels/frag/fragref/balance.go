package fragref

import "math"

// BalanceOut is the answer of frag.balance, whose input is that of frag.score.
type BalanceOut struct {
	Gain float64 `json:"gain"`
	GPUs []int   `json:"gpus"`
}

// Balance tries every placement of the pod on the node and returns the first of
// those that lower the waste most: fragmentation, stranded GPU and slivers.
func Balance(in ScoreIn) (BalanceOut, error) {
	typical, err := in.check()
	if err != nil {
		return BalanceOut{}, err
	}
	for i, e := range typical {
		typical[i].Freq = Number(math.Round(float64(e.Freq)*(1<<24)) / (1 << 24))
	}
	before := in.Node
	best := BalanceOut{Gain: math.Inf(-1)}
	for _, gpus := range placements(before, in.Pod) {
		after := place(before, in.Pod, gpus)
		gain := sumExceptSatisfied(amounts(before, typical)) - sumExceptSatisfied(amounts(after, typical))
		gain += strandedByCPU(before, typical) - strandedByCPU(after, typical)
		for _, j := range gpus {
			gain += sliver(before.GPUs[j], typical) - sliver(after.GPUs[j], typical)
		}
		if gain > best.Gain {
			best = BalanceOut{Gain: gain, GPUs: gpus}
		}
	}
	return best, nil
}

// strandedByCPU returns the node's free GPU beyond what its free CPU can serve, at
// the rate at which the typical GPU pods ask for the two.
func strandedByCPU(n Node, typical []Entry) float64 {
	cpu, gpu := 0.0, 0.0
	for _, e := range typical {
		if e.Count > 0 {
			cpu += float64(float64(e.Freq) * float64(e.CPU))
			gpu += float64(float64(e.Freq) * float64(e.Milli) * float64(e.Count))
		}
	}
	if cpu == 0 {
		return 0
	}
	return max(0, float64(n.Total())-float64(n.CPU)/(cpu/gpu))
}

// sliver returns five times what a partly used GPU has free, times the chance that
// none of 24 typical shared pods fits in it.
func sliver(free int, typical []Entry) float64 {
	if free == 1000 {
		return 0
	}
	shared, tooLarge := 0.0, 0.0
	for _, e := range typical {
		if e.Count == 1 && e.Milli < 1000 {
			shared += float64(e.Freq)
			if e.Milli > free {
				tooLarge += float64(e.Freq)
			}
		}
	}
	noneFits := 1.0
	if shared > 0 {
		for range 24 {
			noneFits *= tooLarge / shared
		}
	}
	return float64(float64(5*free) * noneFits)
}
