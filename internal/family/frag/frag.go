// Package frag is the catalog's entry for the GPU fragmentation kernels.
package frag

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
)

// Family holds the kernels and what is timed of them.
var Family = family.Family{Name: "frag", Workloads: workloads, NodeWorkloads: nodeWorkloads, Curves: curves}

func init() { Family.Add(classify, ratio, amount, score, typical, skyline, bellman, accumulate) }

var classify = &family.Def[fragref.ClassifyIn, fragref.ClassifyOut]{
	Name:      "frag.classify",
	Summary:   "whether a pod can use a node's GPUs, and if not, why",
	Reference: fragref.Classify,
	Bind:      bindClassify,
	Generate:  drawClassify,
	Laws:      classifyLaws,
	Checks:    []family.Check[fragref.ClassifyIn, fragref.ClassifyOut]{{Of: "Node.Model", Run: checkModel}},
}

var ratio = &family.Def[fragref.MeasureIn, fragref.RatioOut]{
	Name:      "frag.ratio",
	Summary:   "the frequency of each class of typical pod on a node",
	Reference: fragref.Ratio,
	Bind:      bindRatio,
	Generate:  drawMeasure,
	Laws:      ratioLaws,
	Close:     ratiosWithin(1),
}

var amount = &family.Def[fragref.MeasureIn, fragref.AmountOut]{
	Name:      "frag.amount",
	Summary:   "a node's fragmentation, and its free GPU by class",
	Reference: fragref.Amount,
	Bind:      bindAmount,
	Vector:    true,
	Generate:  drawMeasure,
	Laws:      amountLaws,
	Checks:    []family.Check[fragref.MeasureIn, fragref.AmountOut]{{Of: "Table.Fragmentation", Run: checkFragmentation}},
	Close:     amountsWithin(1),
}

var score = &family.Def[fragref.ScoreIn, fragref.ScoreOut]{
	Name:      "frag.score",
	Summary:   "the score of a pod on a node, and the GPUs that it takes",
	Reference: fragref.Score,
	Bind:      bindScore,
	Vector:    true,
	Refusals:  []kernels.Refusal{fragref.ErrBadPod, fragref.ErrNoAccess, fragref.ErrNoFit},
	Generate:  drawScore,
	Laws:      scoreLaws,
	Checks:    []family.Check[fragref.ScoreIn, fragref.ScoreOut]{{Of: "scoring and placing", Run: checkPlacing}},
}

var typical = &family.Def[fragref.TypicalIn, fragref.TypicalOut]{
	Name:      "frag.typical",
	Summary:   "the typical pods of a history",
	Reference: fragref.Typical,
	Bind:      bindTypical,
	Generate:  drawTypical,
	Laws:      typicalLaws,
}

var skyline = &family.Def[fragref.SkylineIn, fragref.SkylineOut]{
	Name:      "frag.skyline",
	Summary:   "the minimal pods, and the free GPU of nodes that none fits",
	Reference: fragref.Skyline,
	Bind:      bindSkyline,
	Generate:  drawSkyline,
	Laws:      skylineLaws,

	OnCluster:     scoreCluster,
	ClusterVector: true,
}

var bellman = &family.Def[fragref.BellmanIn, fragref.BellmanOut]{
	Name:      "frag.bellman",
	Summary:   "the GPU still idle when a typical pod first fails to fit",
	Reference: fragref.Bellman,
	Bind:      bindBellman,
	Generate:  drawBellman,
	Laws:      bellmanLaws,
	Close:     valuesWithin(1),
}

var accumulate = &family.Def[fragref.AccumulateIn, fragref.AccumulateOut]{
	Name:      "frag.accumulate",
	Summary:   "adding to, and printing, numbers by class",
	Reference: fragref.Accumulate,
	Bind:      bindAccumulate,
	Refusals:  []kernels.Refusal{fragref.ErrLengthMismatch, fragref.ErrBadValue, fragref.ErrBadClass},
	Generate:  drawAccumulate,
	Laws:      accumulateLaws,
}
