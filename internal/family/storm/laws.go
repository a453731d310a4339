package storm

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/kernels/storm"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
	"github.com/schedkern/schedkern/props/draw"
)

type (
	availabilityTrial = family.Trial[stormref.AvailabilityIn, stormref.AvailabilityOut]
	rankTrial         = family.Trial[stormref.RankIn, stormref.RankOut]
	orderTrial        = family.Trial[stormref.ExecutorOrderIn, stormref.ExecutorOrderOut]
)

var availabilityLaws = []family.Law[stormref.AvailabilityIn, stormref.AvailabilityOut]{
	{Name: "storm.availability_bounds", Says: "The minimum is at most the average, both are at most 100, and neither is negative unless an amount is.", Check: availabilityBounds},
	{Name: "storm.whole_is_100", Says: "An object that has the whole total scores 100.", Check: wholeIs100},
	{Name: "storm.availability_monotone", Says: "Raising an available amount lowers neither percentage.", Check: availabilityMonotone},
	units(cloneAvailability, availabilityVectors, family.Identical[stormref.AvailabilityIn, stormref.AvailabilityOut]),
}

var rankLaws = []family.Law[stormref.RankIn, stormref.RankOut]{
	{Name: "storm.rank_sorted", Says: "Each object is ranked once: by executors held, then by score, then by id.", Check: rankSorted},
	{Name: "storm.score_bounds", Says: "Scores lie between -100 and 100.", Check: scoreBounds},
	{Name: "storm.request_zeros", Says: "Of a request, a ranking sees only which generic amounts are 0.", Check: requestZeros},
	inputOrder(shuffleRank, family.Identical[stormref.RankIn, stormref.RankOut]),
	units(cloneRank, rankVectors, family.Identical[stormref.RankIn, stormref.RankOut]),
}

var orderLaws = []family.Law[stormref.ExecutorOrderIn, stormref.ExecutorOrderOut]{
	{Name: "storm.order_complete", Says: "Each pending executor outside the system components appears once, and nothing else does.", Check: orderComplete},
	{Name: "storm.heaviest_first", Says: "The heaviest component, by exact weight, comes first if it has an executor pending.", Check: heaviestFirst},
	inputOrder(shuffleOrder, family.Identical[stormref.ExecutorOrderIn, stormref.ExecutorOrderOut]),
}

func units[In, Out any](clone func(In) In, vectors func(In) []stormref.Resources, same func(in In, got, want Out) error) family.Law[In, Out] {
	check := func(t *family.Trial[In, Out]) error {
		doubled := clone(t.In)
		names := lists.Keys(vectors(doubled)...)
		t.Assume(len(names) > 0)
		name := draw.OneOf(t.Draw(), names...)
		for _, v := range vectors(doubled) {
			v[name] *= 2
			t.Assume(!math.IsInf(v[name], 0))
		}
		return t.CloseOn(fmt.Sprintf("with %q doubled", name), doubled, same)
	}
	return family.Law[In, Out]{Name: "storm.units", Says: "Doubling one resource throughout the input changes no answer.", Check: check}
}

func inputOrder[In, Out any](shuffle func(*family.Witness, In) In, same func(in In, got, want Out) error) family.Law[In, Out] {
	return family.Law[In, Out]{
		Name:  "storm.input_order",
		Says:  "Where sums are exact, the order of racks, nodes, components and inputs changes no answer.",
		Check: func(t *family.Trial[In, Out]) error { return t.CloseOn("shuffled", shuffle(t.Witness, t.In), same) },
	}
}

func availabilityBounds(t *availabilityTrial) error {
	least := 0.0
	if lists.AnyValue(func(amount float64) bool { return amount < 0 }, t.In.Available) {
		least = math.Inf(-1)
	}
	average, minimum := t.Out.Average, t.Out.Minimum
	// Rounding allows 1e-12 within ±100, and as much in proportion below -100.
	slack := 1e-12 * max(1, -minimum/100)
	t.Assert(min(average, minimum) >= least && max(average, minimum) <= 100 && minimum <= average+slack, "the average is %v and the minimum %v", average, minimum)
	return nil
}

func wholeIs100(t *availabilityTrial) error {
	in := stormref.AvailabilityIn{Total: t.In.Total, Available: t.In.Total}
	return t.Expect("for the whole total", in, stormref.AvailabilityOut{Average: 100, Minimum: 100})
}

func availabilityMonotone(t *availabilityTrial) error {
	names := lists.Keys(availabilityVectors(t.In)...)
	t.Assume(len(names) > 0)
	raised, name := cloneAvailability(t.In), draw.OneOf(t.Draw(), names...)
	amount, total := t.In.Available[name], t.In.Total[name]
	t.Assert(amount <= total, "more %q than the total was not refused", name)
	raised.Available[name] = draw.OneOf(t.Draw(), total, math.Nextafter(amount, total), max(amount, total/2))
	out := t.MustAsk(raised)
	t.Assert(out.Average >= t.Out.Average && out.Minimum >= t.Out.Minimum, "raising %q to %v gives %+v", name, raised.Available[name], out)
	return nil
}

func rankSorted(t *rankTrial) error {
	existing := lists.ToMap(t.In.Objects, func(o stormref.Object) (string, int64) { return o.ID, o.Existing })
	order, scores := t.Out.Order, t.Out.Scores
	t.Assert(len(scores) == len(order), "%d places have %d scores", len(order), len(scores))
	score := lists.ToMap(lists.Indices(len(order)), func(i int) (string, float64) { return order[i], scores[i] })
	return cmp.Or(
		laws.Permutation(order, len(existing), func(id string) bool { _, listed := existing[id]; return listed }),
		laws.Sorted(order, func(a, b string) int {
			return cmp.Or(cmp.Compare(existing[b], existing[a]), cmp.Compare(score[b], score[a]), storm.CompareIDs(a, b))
		}),
	)
}

func scoreBounds(t *rankTrial) error {
	for _, score := range t.Out.Scores {
		t.Assert(math.Abs(score) <= 100, "a score is %v", score)
	}
	return nil
}

func requestZeros(t *rankTrial) error {
	request := stormref.Resources{}
	for _, name := range lists.Keys(rankVectors(t.In)...) {
		if !generic(name) {
			request[name] = t.Draw().Float(0, largest)
		} else if t.In.Request[name] != 0 {
			request[name] = t.Draw().Float(math.SmallestNonzeroFloat64, largest)
		}
	}
	variant := stormref.RankIn{Request: request, Objects: t.In.Objects}
	return t.SameOn(fmt.Sprintf("for the request %v", request), variant)
}

func shuffleRank(w *family.Witness, in stormref.RankIn) stormref.RankIn {
	total := stormref.Resources{}
	for _, o := range in.Objects {
		for name, amount := range o.Available {
			total[name] += amount
			w.Assume(amount == math.Trunc(amount) && total[name] < 1<<53) // or the order of the sum may matter
		}
	}
	return stormref.RankIn{Request: in.Request, Objects: draw.Shuffled(w.Draw(), in.Objects)}
}

func orderComplete(t *orderTrial) error {
	extra := map[string]int64{}
	for _, id := range t.Out.Order {
		extra[id]++
	}
	for _, c := range t.In.Components {
		if system(c.ID) {
			continue
		}
		pending := c.Executors - c.Placed
		t.Assert(extra[c.ID] == pending, "%q appears %d times, with %d pending", c.ID, extra[c.ID], pending)
		delete(extra, c.ID)
	}
	t.Assert(len(extra) == 0, "an unknown or system component appears")
	return nil
}

func heaviestFirst(t *orderTrial) error {
	ordinary := slices.DeleteFunc(slices.Clone(t.In.Components), func(c stormref.Component) bool { return system(c.ID) })
	t.Assume(len(ordinary) > 0)
	weight := weights(ordinary)
	c := slices.MinFunc(ordinary, func(a, b stormref.Component) int {
		return cmp.Or(weight[b.ID].Cmp(weight[a.ID]), storm.CompareIDs(a.ID, b.ID))
	})
	t.Assume(c.Placed != c.Executors)
	t.Assert(slices.Index(t.Out.Order, c.ID) == 0, "%q weighs %v and is not first", c.ID, weight[c.ID])
	return nil
}

// weights adds the product of the executors at an edge's ends to each end.
func weights(components []stormref.Component) map[string]*big.Int {
	executors, weight := map[string]*big.Int{}, map[string]*big.Int{}
	ends := map[[2]string]bool{}
	for _, c := range components {
		executors[c.ID], weight[c.ID] = big.NewInt(c.Executors), new(big.Int)
		for _, input := range c.Inputs {
			ends[[2]string{c.ID, input}], ends[[2]string{input, c.ID}] = true, true
		}
	}
	for edge := range ends {
		w := weight[edge[0]]
		w.Add(w, new(big.Int).Mul(executors[edge[0]], executors[edge[1]]))
	}
	return weight
}

func shuffleOrder(w *family.Witness, in stormref.ExecutorOrderIn) stormref.ExecutorOrderIn {
	s := w.Draw()
	in.Components = lists.Edited(draw.Shuffled(s, in.Components), func(c *stormref.Component) { c.Inputs = draw.Shuffled(s, c.Inputs) })
	return in
}
