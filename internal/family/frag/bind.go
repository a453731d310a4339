package frag

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/kernels/isa"
)

func bindClassify(in fragref.ClassifyIn, _ isa.Set) (family.Call[fragref.ClassifyOut], error) {
	var b builder
	node, pod := b.node(in.Node), b.pod(in.Pod)
	var out fragref.ClassifyOut
	return family.Call[fragref.ClassifyOut]{
		Run: func() error {
			out.Class = frag.Classify(node, pod).String()
			out.Accessible, out.Stranded = pod.Accepts(node), node.Stranded(pod.Milli())
			return nil
		},
		Out: func() fragref.ClassifyOut { return out },
	}, b.err
}

func bindRatio(in fragref.MeasureIn, _ isa.Set) (family.Call[fragref.RatioOut], error) {
	var b builder
	node, table := b.node(in.Node), b.table(in.Typical)
	var (
		ratios   frag.Ratios
		scaled   frag.Amounts
		unusable float64
	)
	return family.Call[fragref.RatioOut]{
		Run: func() error {
			ratios = table.Ratios(node)
			unusable, scaled = ratios.Unusable(), ratios.Scaled(node.Total())
			return nil
		},
		Out: func() fragref.RatioOut {
			ratios, scaled := ratios, scaled
			return fragref.RatioOut{Ratio: ratios[:], Unusable: unusable, Scaled: scaled[:]}
		},
	}, b.err
}

// bindAmount takes the fragmentation from a cluster of one node, so that a case
// checks the instruction set that it names. So does bindScore.
func bindAmount(in fragref.MeasureIn, set isa.Set) (family.Call[fragref.AmountOut], error) {
	var b builder
	node, table := b.node(in.Node), b.table(in.Typical)
	cluster := b.cluster(table, []frag.Node{*node}, set)
	var (
		amounts        frag.Amounts
		lacking        float64
		fragmentations []float64
	)
	return family.Call[fragref.AmountOut]{
		Run: func() error {
			amounts = table.Amounts(node)
			lacking, fragmentations = amounts.Lacking(), cluster.AppendFragmentations(fragmentations[:0])
			return nil
		},
		Out: func() fragref.AmountOut {
			amounts := amounts
			return fragref.AmountOut{Amount: amounts[:], Score: fragmentations[0], Lacking: lacking}
		},
	}, b.err
}

func bindScore(in fragref.ScoreIn, set isa.Set) (family.Call[fragref.ScoreOut], error) {
	var b builder
	node, pod, table := b.node(in.Node), b.pod(in.Pod), b.table(in.Typical)
	cluster := b.cluster(table, []frag.Node{*node}, set)
	var placements []frag.Placement
	return family.Call[fragref.ScoreOut]{
		Run: func() error {
			placements = cluster.AppendScores(placements[:0], pod)
			return placements[0].Err()
		},
		Out: func() fragref.ScoreOut { return caseScore(node, pod, placements[0]) },
	}, b.err
}

func bindTypical(in fragref.TypicalIn, _ isa.Set) (family.Call[fragref.TypicalOut], error) {
	var b builder
	pods := b.runs(in.Pods)
	census, err := frag.NewCensus(frag.Recipe{CPUPods: in.CPUPods, Threshold: in.Threshold, Step: in.Step, GPUWeight: in.GPUWeight})
	b.fail(err)
	var entries []frag.Entry
	return family.Call[fragref.TypicalOut]{
		Run: func() error {
			census.Reset()
			for i := range pods {
				if err := census.Add(&pods[i], in.Pods[i].Copies()); err != nil {
					return err
				}
			}
			entries = census.AppendTypical(entries[:0])
			return nil
		},
		Out: func() fragref.TypicalOut {
			categories := census.Categories()
			out := fragref.TypicalOut{Categories: categories[:]}
			for _, e := range entries {
				out.Typical = append(out.Typical, fragref.Entry{Pod: casePod(&e.Pod), Freq: fragref.Number(e.Freq)})
			}
			return out
		},
	}, b.err
}

func bindSkyline(in fragref.SkylineIn, _ isa.Set) (family.Call[fragref.SkylineOut], error) {
	var b builder
	pods, nodes := b.runs(in.Pods), b.nodes(in.Nodes)
	minimal, err := frag.NewSkyline(nil)
	b.fail(err)
	wasted := make([]int, len(nodes))
	return family.Call[fragref.SkylineOut]{
		Run: func() error {
			err := minimal.Reset(pods)
			for i := range nodes {
				wasted[i] = minimal.Fragmentation(&nodes[i])
			}
			return err
		},
		Out: func() fragref.SkylineOut {
			out := fragref.SkylineOut{Frag: wasted}
			for _, p := range minimal.AppendPods(nil) {
				out.Skyline = append(out.Skyline, casePod(&p))
			}
			return out
		},
	}, b.err
}

func bindAccumulate(in fragref.AccumulateIn, _ isa.Set) (family.Call[fragref.AccumulateOut], error) {
	if err := in.Check(); err != nil {
		return family.Call[fragref.AccumulateOut]{}, err
	}
	if in.Op == fragref.TextRatio || in.Op == fragref.TextAmount {
		return bindText(in), nil
	}
	if in.Op == fragref.AddScaled && len(in.Other) != frag.NumClasses {
		return family.Call[fragref.AccumulateOut]{}, fragref.ErrLengthMismatch // the fast version's types rule it out
	}
	var into, sums frag.Amounts
	copy(into[:], in.Into)
	return family.Call[fragref.AccumulateOut]{
		Run: func() error {
			sums = into
			if in.Op == fragref.AddScaled {
				return sums.AddScaled((*frag.Amounts)(in.Other), *in.Gamma)
			}
			class, _ := frag.ParseClass(*in.Class) // Add refuses an unknown one, after it has checked the value
			if in.Op == fragref.AddRatio {
				return (*frag.Ratios)(&sums).Add(class, float64(*in.Value))
			}
			return sums.Add(class, float64(*in.Value))
		},
		Out: func() fragref.AccumulateOut {
			sums := sums
			return fragref.AccumulateOut{Values: sums[:]}
		},
	}, nil
}

func bindText(in fragref.AccumulateIn) family.Call[fragref.AccumulateOut] {
	var text []byte
	return family.Call[fragref.AccumulateOut]{
		Run: func() error {
			if in.Op == fragref.TextRatio {
				text = frag.AppendRatioText(text[:0], in.Values)
			} else {
				text = frag.AppendAmountText(text[:0], *in.Name, in.Values)
			}
			return nil
		},
		Out: func() fragref.AccumulateOut { return fragref.AccumulateOut{Text: string(text)} },
	}
}
