package frag

import (
	"cmp"
	"fmt"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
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

var errCaseSteps = fmt.Errorf("%w: the searches need more than MaxBellmanCaseSteps, %d", kernels.ErrTooLarge, fragref.MaxBellmanCaseSteps)

func bindBellman(in fragref.BellmanIn, _ isa.Set) (family.Call[fragref.BellmanOut], error) {
	var b builder
	nodes, table := b.nodes(in.Nodes), b.table(in.Typical)
	if b.err != nil {
		return family.Call[fragref.BellmanOut]{}, b.err
	}
	search, values := frag.NewBellman(table), make([]float64, len(nodes))
	originals, setUpSteps := firstEquals(nodes), 0
	for _, e := range in.Typical {
		setUpSteps += 1 + len(e.Model)
	}
	return family.Call[fragref.BellmanOut]{
		Run: func() (err error) {
			steps := 0
			for i, original := range originals {
				if original != i {
					values[i] = values[original]
					continue
				}
				if values[i], err = search.Value(&nodes[i]); err != nil {
					return fmt.Errorf("node %d: %w", i, err)
				}
				if steps += setUpSteps + search.Steps(); steps > fragref.MaxBellmanCaseSteps {
					return errCaseSteps
				}
			}
			return nil
		},
		Out: func() fragref.BellmanOut { return fragref.BellmanOut{Values: values} },
	}, nil
}

// firstEquals returns, for each node, the index of the first that equals it.
func firstEquals(nodes []frag.Node) []int {
	first, seen := make([]int, len(nodes)), make(map[frag.Node]int)
	for i, n := range nodes {
		if _, known := seen[n]; !known {
			seen[n] = i
		}
		first[i] = seen[n]
	}
	return first
}

func agree[T comparable](what string, got, want T) error {
	if got != want {
		return fmt.Errorf("%s gives %+v, want %+v", what, got, want)
	}
	return nil
}

func checkModel(t *family.Trial[fragref.ClassifyIn, fragref.ClassifyOut], _ isa.Set) error {
	return agree("it", new(builder).node(t.In.Node).Model(), t.In.Node.Model)
}

func checkFragmentation(t *amountTrial, _ isa.Set) error {
	var b builder
	return agree("it", b.table(t.In.Typical).Fragmentation(b.node(t.In.Node)), t.Out.Score)
}

// checkPlacing holds the other ways to a score to the binding's, and places the pod.
func checkPlacing(t *scoreTrial, set isa.Set) error {
	var b builder
	node, pod, table := b.node(t.In.Node), b.pod(t.In.Pod), b.table(t.In.Typical)
	cluster := b.cluster(table, []frag.Node{*node}, set)
	t.Require(b.err)
	want := cluster.AppendScores(nil, pod)[0]
	if want.Err() != nil {
		return checkRefused(cluster, table.Score(node, pod), node, pod)
	}
	_, best := cluster.Best(pod)
	err := cmp.Or(
		agree("Cluster.Best", best, want),
		agree("Table.Score", table.Score(node, pod), want),
		agree("Table.AppendScores", table.AppendScores(nil, node, []frag.Pod{*pod, *pod})[1], want),
		cluster.Place(0, pod, want.GPU()),
	)
	taken := *node
	taken.SetCPU(node.CPU() - pod.CPU())
	for _, gpu := range t.Out.GPUs {
		err = cmp.Or(err, taken.SetFree(gpu, node.Free(gpu)-pod.Milli()))
	}
	placed, _ := cluster.Node(cluster.Len() - 1)
	return cmp.Or(err, agree("Cluster.Place", placed, taken), cluster.Set(0, node))
}

// checkRefused takes a cluster of one node, which refuses the pod a score. It must
// refuse it a place too, and stay as it was.
func checkRefused(cluster *frag.Cluster, score frag.Placement, node *frag.Node, pod *frag.Pod) error {
	err := cluster.Place(0, pod, 0)
	after, _ := cluster.Node(0)
	return cmp.Or(
		agree("Cluster.Place", err, score.Err()),
		agree("the length of Node.AppendGPUs", len(node.AppendGPUs(nil, pod, 0)), 0),
		agree("Placement.GPU", score.GPU(), -1),
		agree("a refused Place", after, *node),
	)
}
