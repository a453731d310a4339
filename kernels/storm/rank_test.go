package storm_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/storm"
	"github.com/schedkern/schedkern/kernels/storm/stormref"
)

// amounts are the spreads on which an estimate is most likely to mislead.
var amounts = map[string]func(r *rand.Rand, object int) float64{
	"even":       func(r *rand.Rand, _ int) float64 { return r.Float64() },
	"equal":      func(*rand.Rand, int) float64 { return 3 },
	"equal sums": func(r *rand.Rand, _ int) float64 { return float64(r.IntN(3)) / 10 },
	"last bits":  func(r *rand.Rand, _ int) float64 { return 1 + float64(r.IntN(8))*0x1p-52 },
	"close":      func(r *rand.Rand, _ int) float64 { return 1 + r.Float64()*0x1p-24 },
	"skewed":     func(r *rand.Rand, _ int) float64 { return math.Ldexp(r.Float64(), r.IntN(80)) },
	"subnormal":  func(r *rand.Rand, _ int) float64 { return float64(r.IntN(9)) * math.SmallestNonzeroFloat64 },
	"huge":       func(r *rand.Rand, _ int) float64 { return r.Float64() * 3e305 },
	"one giant": func(r *rand.Rand, object int) float64 {
		return math.Ldexp(r.Float64(), 30*(1-min(object, 1)))
	},
}

func TestRankerAgreesOnCloseCalls(t *testing.T) {
	names := []string{"memory", "cpu", "a", "b", "c", "d", "e", "f", "g"}
	for name, amount := range amounts {
		r := rand.New(rand.NewPCG(1, 1))
		for _, n := range []int{0, 1, 63, 64, 500} {
			for _, width := range []int{1, 3, 4, 9} {
				in := stormref.RankIn{Request: stormref.Resources{names[r.IntN(width)]: 1}}
				for i, id := range r.Perm(n) {
					o := stormref.Object{ID: strconv.Itoa(id), Existing: max(r.Int64N(20)-17, 0), Available: stormref.Resources{}}
					for _, name := range names[:width] {
						o.Available[name] = amount(r, i)
					}
					in.Objects = append(in.Objects, o)
				}
				if !slices.Equal(rankAfterSet(names[:width], in), check.Must(stormref.Rank(in)).Order) {
					t.Errorf("%s amounts: wrong order of %d objects with %d resources", name, n, width)
				}
			}
		}
	}
}

// rankAfterSet ranks on a Ranker that has been used for other amounts.
func rankAfterSet(names []string, in stormref.RankIn) (ids []string) {
	columns := check.Must(storm.NewColumns(names...))
	dense := func(v stormref.Resources) []float64 { return check.Must(resource.Append(nil, columns.Columns, v)) }
	var objects []storm.Object
	for i, o := range in.Objects {
		objects = append(objects, storm.Object{ID: o.ID, Existing: int64(i % 2), Available: dense(stormref.Resources{"memory": float64(i)})})
	}
	ranker := check.Must(storm.NewRanker(columns, objects, isa.Best))
	before := check.Must(ranker.AppendOrder(nil, dense(nil)))
	for i, o := range in.Objects {
		if err := ranker.Set(i, o.Existing, dense(o.Available)); err != nil {
			panic(err)
		}
	}
	for _, i := range check.Must(ranker.AppendOrder(before, dense(in.Request)))[len(before):] {
		ids = append(ids, objects[i].ID)
	}
	return ids
}

func TestRankerRefusalsChangeNothing(t *testing.T) {
	one, largest := []float64{1}, []float64{math.MaxFloat64}
	ranker := check.Must(storm.NewRanker(check.Must(storm.NewColumns("cpu")), []storm.Object{{ID: "a", Available: one}, {ID: "b", Available: []float64{3}}}, isa.Best))
	for name, err := range map[string]error{
		"object -1":       ranker.Set(-1, 0, one),
		"object 2":        ranker.Set(2, 0, one),
		"negative count":  ranker.Set(0, -1, largest),
		"negative amount": ranker.Set(0, 1, []float64{-1}),
		"long vector":     ranker.Set(0, 1, []float64{9, 9}),
		"no request":      check.Err(ranker.AppendOrder(nil, nil)),
		"NaN request":     check.Err(ranker.AppendScores(nil, []float64{math.NaN()})),
	} {
		check.Is(t, name, err, kernels.ErrOutOfRange)
	}
	order, scores := check.Must(ranker.AppendOrder(nil, one)), check.Must(ranker.AppendScores([]float64{7}, one))
	if !slices.Equal(order, []int{1, 0}) || !slices.Equal(scores, []float64{7, 25, 75}) {
		t.Errorf("after refusals, the order is %v and the scores %v", order, scores)
	}
	check.Is(t, "largest amount", ranker.Set(0, 0, largest), nil)
	check.Is(t, "largest amount", ranker.Set(1, 0, largest), nil)
	check.Is(t, "overflowing total", check.Err(ranker.AppendOrder(nil, one)), kernels.ErrOutOfRange)
}
