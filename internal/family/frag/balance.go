package frag

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/props/draw"
)

func init() { Family.Add(balance) }

var balance = &family.Def[fragref.ScoreIn, fragref.BalanceOut]{
	Name:      "frag.balance",
	Summary:   "how much a pod lowers a node's fragmentation, stranded GPU and slivers",
	Reference: fragref.Balance,
	Bind:      bindBalance,
	Refusals:  []kernels.Refusal{fragref.ErrBadPod, fragref.ErrNoAccess, fragref.ErrNoFit},
	Generate:  drawScore,
	Laws:      balanceLaws,
}

func bindBalance(in fragref.ScoreIn, _ isa.Set) (family.Call[fragref.BalanceOut], error) {
	var b builder
	node, pod := b.node(in.Node), b.pod(in.Pod)
	scorer, err := frag.NewBalance(b.entries(in.Typical))
	b.fail(err)
	var gain float64
	var gpu int
	return family.Call[fragref.BalanceOut]{
		Run: func() (err error) {
			gain, gpu, err = scorer.Score(node, pod)
			return err
		},
		Out: func() fragref.BalanceOut { return fragref.BalanceOut{Gain: gain, GPUs: node.AppendGPUs(nil, pod, gpu)} },
	}, b.err
}

type balanceTrial = family.Trial[fragref.ScoreIn, fragref.BalanceOut]

var balanceLaws = []family.Law[fragref.ScoreIn, fragref.BalanceOut]{
	gpusFit(func(out fragref.BalanceOut) []int { return out.GPUs }),
	{Name: "frag.fitting_pod_placed", Says: "A pod that accepts any model is refused only if it does not fit.", Check: fittingPodPlaced, OnRefusal: true},
	{Name: "frag.cpu_only_never_gains", Says: "Taking only CPU never lowers the waste.", Check: cpuOnlyNeverGains},
	{Name: "frag.gain_extends_descent", Says: "If no typical pod asks for CPU, whole GPUs gain the fall in fragmentation.", Check: gainExtendsDescent},
	unaffected("frag.any_cpu_unit", "Doubling every amount of CPU changes nothing.", doubleCPU, family.Identical[fragref.ScoreIn, fragref.BalanceOut]),
	devicesInterchangeable(func(s *draw.Source, in *fragref.ScoreIn) { in.Node = rearranged(s, in.Node) },
		func(_ fragref.ScoreIn, got, want fragref.BalanceOut) error {
			return family.Same("gain", got.Gain, want.Gain)
		}),
	badFrequenciesIgnored(func(in *fragref.ScoreIn) *[]fragref.Entry { return &in.Typical }, family.Identical[fragref.ScoreIn, fragref.BalanceOut]),
}

func fittingPodPlaced(t *balanceTrial) error {
	n, p := t.In.Node, t.In.Pod
	if p.Model != "" || p.Count > 1 && p.Milli < frag.Whole {
		return family.ErrSkip
	}
	roomy := slices.DeleteFunc(slices.Clone(n.GPUs), func(free int) bool { return free < p.Milli })
	if fits := n.CPU >= p.CPU && len(roomy) >= p.Count; fits != (t.Refusal == "") {
		return fmt.Errorf("the refusal is %q, though it is %v that the pod fits", string(t.Refusal), fits)
	}
	return nil
}

func cpuOnlyNeverGains(t *balanceTrial) error {
	if t.In.Pod.Count > 0 {
		return family.ErrSkip
	}
	return atMost("the gain", t.Out.Gain, 0, 2*tolerance(t.In.Node, t.In.Typical))
}

func gainExtendsDescent(t *balanceTrial) error {
	if t.In.Pod.Milli != frag.Whole {
		return family.ErrSkip
	}
	in := t.In
	in.Typical = slices.Clone(in.Typical)
	for i := range in.Typical {
		in.Typical[i].CPU = 0
	}
	after := fragref.Node{CPU: in.Node.CPU - in.Pod.CPU, GPUs: slices.Clone(in.Node.GPUs), Model: in.Node.Model}
	for range min(in.Pod.Count, len(after.GPUs)) {
		if j := slices.Index(after.GPUs, frag.Whole); j >= 0 {
			after.GPUs[j] = 0
		}
	}
	got, err := t.Ask(in)
	was, wasErr := family.Ask(t.Witness, amount, fragref.MeasureIn{Node: in.Node, Typical: in.Typical})
	is, isErr := family.Ask(t.Witness, amount, fragref.MeasureIn{Node: after, Typical: in.Typical})
	if err := cmp.Or(err, wasErr, isErr); err != nil {
		return err
	}
	rounding := float64(in.Node.Total()*len(in.Typical)) * 0x1p-24 // of the frequencies
	return near("the gain without CPU requests", got.Gain, was.Score-is.Score, rounding+4*tolerance(in.Node, in.Typical))
}

// doubleCPU reports false if an amount would overflow.
func doubleCPU(_ *draw.Source, in *fragref.ScoreIn) bool {
	in.Typical = slices.Clone(in.Typical)
	amounts := []*int64{&in.Node.CPU, &in.Pod.CPU}
	for i := range in.Typical {
		amounts = append(amounts, &in.Typical[i].CPU)
	}
	for _, cpu := range amounts {
		if *cpu > math.MaxInt64/2 || *cpu < math.MinInt64/2 {
			return false
		}
		*cpu *= 2
	}
	return true
}

// balanceAll times the gains of one pod, each in turn, on every node.
var balanceAll = operation(balanceAllReference, balanceAllFast)

// balance gives a refusal the zero answer, as the fast version does.
func (s *sample) balance(node, pod int) fragref.BalanceOut {
	out, _ := fragref.Balance(fragref.ScoreIn{Node: s.nodes[node], Pod: s.pods[pod], Typical: s.typical})
	return out
}

func balanceAllReference(s *sample) family.Op {
	got := make([]fragref.BalanceOut, len(s.nodes))
	return inTurn(len(s.pods), func(pod int) family.Op {
		return unchecked(func() error {
			for i := range got {
				got[i] = s.balance(i, pod)
			}
			return nil
		})
	})
}

func balanceAllFast(s *sample, fast *loaded) family.Op {
	var b builder
	scorer, err := frag.NewBalance(b.entries(s.typical))
	gains, gpus := make([]float64, len(s.nodes)), make([]int, len(s.nodes))
	stride := 1 + len(s.nodes)*len(s.pods)/checkedPairs
	return inTurn(len(s.pods), func(pod int) family.Op {
		return family.Checked(func() error {
			for i := 0; i < len(gains) && err == nil; i++ {
				gains[i], gpus[i], _ = scorer.Score(&fast.nodes[i], &fast.pods[pod])
			}
			return err
		}, func() error {
			for i := pod % stride; i < len(gains); i += stride {
				got := fragref.BalanceOut{Gain: gains[i], GPUs: fast.nodes[i].AppendGPUs(nil, &fast.pods[pod], gpus[i])}
				if err := family.Same(fmt.Sprint("the answer on node ", i), got, s.balance(i, pod)); err != nil {
					return err
				}
			}
			return nil
		})
	})
}
