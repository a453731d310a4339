package frag

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
)

const (
	traceNodes = 1213 // the GPU nodes of the production trace
	rotation   = 4096 // single calls that a hard variant rotates through
)

// About what a batch costs for each node with four partly used GPUs, as those of the
// eight-GPU workload have: its lanes, the cells that it gathers and its answer.
var (
	scoreCost   = family.Cost{Bytes: traceNodes * 4 * (11 + 13 + 1), Operations: traceNodes * 110}
	measureCost = family.Cost{Bytes: traceNodes * (4*7 + 8*5 + 8), Operations: traceNodes * 35}
)

var workloads = []family.Workload{
	{
		Name: "frag-amount", Summary: "the fragmentation of one 8-GPU node, 35 typical pods",
		Elements: 1, Reloads: true, Setup: measureEach.On(recordedNode),
	},
	{
		Name: "frag-score-1", Summary: "the score of a shared pod on that node",
		Elements: 1, Reloads: true, Setup: scoreEach.On(recordedPair),
	},
	{
		Name: "frag-score-1213-eight", Summary: "the scores of a shared pod on 1,213 nodes of 8 GPUs",
		Elements: traceNodes, Vector: true, Cost: scoreCost, Reloads: true, Setup: scoreAll.On(recordedCluster("frag-score-1213-eight", 69141, 0)),
	},
	{
		Name: "frag-score-1213-trace", Summary: "the scores of a shared pod on 1,213 partly used nodes with a production cluster's shapes",
		Elements: traceNodes, Vector: true, Reloads: true, Setup: scoreAll.On(recordedCluster("frag-score-1213-trace", 62106, 72)),
	},
	{
		Name: "frag-amount-1213", Summary: "the fragmentation of each of 1,213 nodes of 8 GPUs",
		Elements: traceNodes, Vector: true, Cost: measureCost, Setup: measureAll.On(recordedCluster("frag-score-1213-eight", 69141, 0)),
	},
	{
		Name: "frag-balance-1213", Summary: "the gains of a shared pod on those nodes",
		Elements: traceNodes, Setup: balanceAll.On(recordedCluster("frag-score-1213-eight", 69141, 0)),
	},
	{
		Name: "frag-bellman-cold", Summary: "the look-ahead value of one 8-GPU node, from an empty table",
		Elements: 1, Setup: bellman.On(bellman.Recorded("frag-bellman-cold")),
	},
	{
		Name: "frag-hard-amount", Summary: "the fragmentation of one of 4,096 distinct nodes, 127 typical pods with models and several GPUs",
		Elements: 1, HardVariantOf: "frag-amount", Reloads: true, Setup: measureEach.On(synthetic(rotation, 1)),
	},
	{
		Name: "frag-hard-score-1", Summary: "the score or refusal of one of 4,096 pods of every kind on such a node",
		Elements: 1, HardVariantOf: "frag-score-1", Reloads: true, Setup: scoreEach.On(synthetic(rotation, rotation)),
	},
	{
		Name: "frag-hard-score-1213", Summary: "the scores or refusals of one of 32 pods of every kind on 1,213 such nodes",
		Elements: traceNodes, Vector: true, HardVariantOf: "frag-score-1213-eight", Reloads: true, Setup: scoreAll.On(synthetic(traceNodes, 32)),
	},
	{
		Name: "frag-hard-balance-1213", Summary: "the gains of one of those pods on those nodes",
		Elements: traceNodes, HardVariantOf: "frag-balance-1213", Setup: balanceAll.On(synthetic(traceNodes, 32)),
	},
	{
		Name: "frag-hard-bellman", Summary: "the look-ahead value of one of 16 such nodes",
		Elements: 1, HardVariantOf: "frag-bellman-cold", Setup: bellman.On(bellman.Generated(16, syntheticSearch)),
	},
}

var curves = []family.Curve{
	{Name: "frag-score", Unit: "nodes", Growth: "n", At: func(n int) family.Setup { return scoreAll.On(synthetic(n, 8)) }},
	{Name: "frag-typical", Unit: "pods", Growth: "n log n", At: func(n int) family.Setup {
		return typical.On(typical.Generated(1, func(int) fragref.TypicalIn { return syntheticHistory(n) }))
	}},
}

// A sample is what a workload measures or scores.
type sample struct {
	typical []fragref.Entry
	nodes   []fragref.Node
	pods    []fragref.Pod

	// recorded, unless nil, holds answers against upstream's.
	recorded func(answers []fragref.ScoreOut) error
}

func recordedNode() ([]sample, error) {
	in, _, err := amount.Load("frag-amount")
	return []sample{{typical: in.Typical, nodes: []fragref.Node{in.Node}}}, err
}

func recordedPair() ([]sample, error) {
	in, out, err := score.Load("frag-score-1")
	return []sample{{
		typical: in.Typical, nodes: []fragref.Node{in.Node}, pods: []fragref.Pod{in.Pod},
		recorded: func(answers []fragref.ScoreOut) error { return family.Same("the answer", answers[0], out) },
	}}, err
}

// recordedCluster is the sample of a case that only carries nodes and a pod, and
// on which upstream's scores have the given sum and number of refusals.
func recordedCluster(id string, wantSum, wantRefused int) family.Inputs[sample] {
	return func() ([]sample, error) {
		samples, pairErr := recordedPair()
		in, _, err := skyline.Load(id)
		if err := cmp.Or(pairErr, err); err != nil {
			return nil, err
		}
		s := &samples[0]
		s.nodes, s.pods = in.Nodes, []fragref.Pod{in.Pods[0].Pod}
		s.recorded = func(answers []fragref.ScoreOut) error {
			sum, refused := 0, 0
			for _, a := range answers {
				if sum += max(a.Score, 0); a.Score < 0 {
					refused++
				}
			}
			if sum != wantSum || refused != wantRefused {
				return fmt.Errorf("the scores sum to %d with %d refusals, not to %d with %d", sum, refused, wantSum, wantRefused)
			}
			return nil
		}
		return samples, nil
	}
}
