package frag

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/frag"
	"github.com/schedkern/schedkern/kernels/frag/fragref"
	"github.com/schedkern/schedkern/props/draw"
)

type (
	ratioTrial  = family.Trial[fragref.MeasureIn, fragref.RatioOut]
	amountTrial = family.Trial[fragref.MeasureIn, fragref.AmountOut]
	scoreTrial  = family.Trial[fragref.ScoreIn, fragref.ScoreOut]
)

var classifyLaws = []family.Law[fragref.ClassifyIn, fragref.ClassifyOut]{
	devicesInterchangeable(func(s *draw.Source, in *fragref.ClassifyIn) { in.Node = rearranged(s, in.Node) },
		family.Identical[fragref.ClassifyIn, fragref.ClassifyOut]),
}

func rearrangeMeasured(s *draw.Source, in *fragref.MeasureIn) { in.Node = rearranged(s, in.Node) }

func measuredList(in *fragref.MeasureIn) *[]fragref.Entry { return &in.Typical }

var ratioLaws = []family.Law[fragref.MeasureIn, fragref.RatioOut]{
	{Name: "frag.ratios_conserved", Says: "The ratios add up to the list's weight.", Check: ratiosConserved},
	devicesInterchangeable(rearrangeMeasured, ratiosWithin(2)),
	badFrequenciesIgnored(measuredList, ratiosWithin(2)),
}

// sumSlack is how many tolerances a sum over the classes may be off: one for
// each class, and one for the plain order's own rounding.
const sumSlack = frag.NumClasses + 1

func ratiosConserved(t *ratioTrial) error {
	return near("the sum of the ratios", sum(t.Out.Ratio), weight(t.In.Typical), sumSlack*ratioTolerance(t.In.Typical))
}

var amountLaws = []family.Law[fragref.MeasureIn, fragref.AmountOut]{
	{Name: "frag.amounts_conserved", Says: "The amounts add up to the free GPU times the list's weight.", Check: amountsConserved},
	{Name: "frag.fragmentation_bounded", Says: "The fragmentation lies between the free GPU times the unusable ratio and the free GPU times the list's weight.", Check: fragmentationBounded},
	{Name: "frag.more_cpu_never_hurts", Says: "More CPU never raises the fragmentation.", Check: moreCPUNeverHurts},
	{Name: "frag.more_gpu_stays_usable", Says: "Freeing more of one GPU never lowers the satisfied amount.", Check: moreGPUStaysUsable},
	unaffected("frag.any_list_order", "The order of the typical list does not matter to the amounts.",
		func(s *draw.Source, in *fragref.MeasureIn) bool {
			in.Typical = draw.Shuffled(s, in.Typical)
			return len(in.Typical) > 1
		}, amountsWithin(3)),
	devicesInterchangeable(rearrangeMeasured, amountsWithin(2)),
	badFrequenciesIgnored(measuredList, amountsWithin(2)),
}

func weighted(in fragref.MeasureIn) float64 {
	return float64(float64(in.Node.Total()) * weight(in.Typical))
}

func amountsConserved(t *amountTrial) error {
	return near("the sum of the amounts", sum(t.Out.Amount), weighted(t.In), sumSlack*tolerance(t.In.Node, t.In.Typical))
}

// pairSlack is how far apart two equal amounts may be: a tolerance for each,
// and one for the rounding of the plain order.
func pairSlack(in fragref.MeasureIn) float64 { return 3 * tolerance(in.Node, in.Typical) }

func fragmentationBounded(t *amountTrial) error {
	t.Require(atMost("the fragmentation against its upper bound", t.Out.Score, weighted(t.In), pairSlack(t.In)))
	ratios, err := family.Ask(t.Witness, ratio, t.In)
	t.Require(err)
	return atMost("the lower bound against the fragmentation", float64(t.In.Node.Total())*ratios.Unusable, t.Out.Score, pairSlack(t.In))
}

func moreCPUNeverHurts(t *amountTrial) error {
	richer, s := t.In, t.Draw()
	richer.Node.CPU = s.Int64(t.In.Node.CPU, draw.OneOf(s, max(t.In.Node.CPU, 16000), math.MaxInt64))
	got := t.MustAsk(richer)
	return atMost(fmt.Sprintf("the fragmentation with %d milli-CPU", richer.Node.CPU), got.Score, t.Out.Score, pairSlack(t.In))
}

func moreGPUStaysUsable(t *amountTrial) error {
	t.Assume(len(t.In.Node.GPUs) > 0)
	freer, j := t.In, t.Draw().Index(len(t.In.Node.GPUs))
	freer.Node.GPUs = slices.Clone(t.In.Node.GPUs)
	freer.Node.GPUs[j] = t.Draw().Int(freer.Node.GPUs[j], frag.Whole)
	got := t.MustAsk(freer)
	t.Assert(len(got.Amount) == frag.NumClasses, "with more GPU there are %d amounts", len(got.Amount))
	what := fmt.Sprintf("the satisfied amount against that with %d free on GPU %d", freer.Node.GPUs[j], j)
	return atMost(what, t.Out.Amount[frag.Satisfied], got.Amount[frag.Satisfied], pairSlack(freer))
}

var scoreLaws = []family.Law[fragref.ScoreIn, fragref.ScoreOut]{
	{Name: "frag.score_bounded", Says: "A score is from 0 to what it would be if all that the pod takes had been wasted.", Check: scoreBounded},
	gpusFit(func(out fragref.ScoreOut) []int { return out.GPUs }),
	devicesInterchangeable(func(s *draw.Source, in *fragref.ScoreIn) { in.Node = rearranged(s, in.Node) },
		func(_ fragref.ScoreIn, got, want fragref.ScoreOut) error {
			return family.Same("score", got.Score, want.Score)
		}),
	badFrequenciesIgnored(func(in *fragref.ScoreIn) *[]fragref.Entry { return &in.Typical }, family.Identical[fragref.ScoreIn, fragref.ScoreOut]),
}

func scoreBounded(t *scoreTrial) error {
	wasted := float64(weight(t.In.Typical) * float64(t.In.Pod.Milli) * float64(t.In.Pod.Count))
	bound := fragref.Worth(wasted + 1e-9 + 4*tolerance(t.In.Node, t.In.Typical))
	if t.Out.Score < 0 || t.Out.Score > bound {
		return fmt.Errorf("the score %d is not from 0 to %d", t.Out.Score, bound)
	}
	return nil
}

func gpusFit[Out any](chosen func(Out) []int) family.Law[fragref.ScoreIn, Out] {
	check := func(t *family.Trial[fragref.ScoreIn, Out]) (err error) {
		gpus, previous := t.In.Node.GPUs, -1
		for _, j := range chosen(t.Out) {
			if j <= previous || j >= len(gpus) || gpus[j] < t.In.Pod.Milli {
				err = cmp.Or(err, fmt.Errorf("GPU %d is out of order, missing or too full", j))
			}
			previous = j
		}
		return cmp.Or(err, family.Same("the number of GPUs", len(chosen(t.Out)), t.In.Pod.Count))
	}
	return family.Law[fragref.ScoreIn, Out]{Name: "frag.gpus_fit", Says: "A pod gets as many GPUs as it asks for, in ascending order, each with room for it.", Check: check}
}
