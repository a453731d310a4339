package volcano_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	volcanofamily "github.com/schedkern/schedkern/internal/family/volcano"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/internal/check"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/kernels/resource"
	"github.com/schedkern/schedkern/kernels/volcano"
	"github.com/schedkern/schedkern/kernels/volcano/volcanoref"
)

func mustDivider(t *testing.T, claims []volcano.Claim, set isa.Set, names ...string) *volcano.Divider {
	t.Helper()
	columns, err := resource.NewColumns(names...)
	if err != nil {
		t.Fatal(err)
	}
	d, err := volcano.NewDivider(columns, claims, set)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// The tolerance is there for upstream's hash order. A Divider takes the very
// steps of the reference, so it closes each queue in the same round.
func TestRoundsHaveTheBitsOfTheReference(t *testing.T) {
	for _, set := range isa.Available() {
		for seed := range uint64(600) {
			width := []int{3, 5, 9}[seed%3] // each has a routine of its own
			d := mustDivider(t, nil, set, strings.Split("012345678"[:width], "")...)
			rng := rand.New(rand.NewPCG(seed, 0))
			unit := int64(1) << (rng.IntN(3) * 19)
			total := randomVector(rng, width, 20, unit)
			in, claims := volcanoref.DeservedIn{Total: named(total)}, make([]volcano.Claim, rng.IntN(12))
			for i := range claims {
				c := volcano.Claim{Weight: rng.Int64N(11), Request: randomVector(rng, width, 6, unit), Idle: rng.IntN(8) == 0}
				if rng.IntN(4) == 0 {
					c.Capability = randomVector(rng, width, 6, unit)
				}
				claims[i] = c
				in.Queues = append(in.Queues, volcanoref.Claim{Weight: c.Weight, Request: named(c.Request), Capability: named(c.Capability), Idle: c.Idle})
			}
			want, wantErr := volcanoref.Deserved(in)
			resetErr := d.Reset(claims)
			got, err := d.AppendDeserved([]float64{-1}, total)
			if err := errors.Join(wantErr, resetErr, err); err != nil || len(got) != 1+width*len(claims) || got[0] != -1 {
				t.Fatal(got, err)
			}
			for cell, amount := range got[1:] {
				if amount != want.Deserved[cell/width][strconv.Itoa(cell%width)] {
					t.Fatalf("%v, %+v:\ngot  %v\nwant %v", set, in, got[1:], want.Deserved)
				}
			}
		}
	}
}

func TestBadClaimsAndTotalsChangeNothing(t *testing.T) {
	d := mustDivider(t, []volcano.Claim{{Weight: 1, Request: []int64{5, 5}}}, isa.Best, "cpu", "gpu")
	short := []int64{1}
	for _, c := range []volcano.Claim{{Request: short}, {Guarantee: short}, {Capability: short}} {
		if err := d.Reset([]volcano.Claim{c}); !errors.Is(err, kernels.ErrOutOfRange) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	for _, total := range [][]int64{nil, short, {1, -1}} {
		if got, err := d.AppendDeserved([]float64{7}, total); !errors.Is(err, kernels.ErrOutOfRange) || len(got) != 1 {
			t.Errorf("total %v: got %v, %v", total, got, err)
		}
	}
	if got, err := d.AppendDeserved(nil, []int64{9, 3}); err != nil || !slices.Equal(got, []float64{5, 3}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := volcano.NewDivider(resource.Columns{}, nil, isa.AVX512+1); !errors.Is(err, isa.ErrUnavailable) {
		t.Errorf("an unknown instruction set: got %v", err)
	}
}

func TestCorrectionDoesNotAllocate(t *testing.T) {
	all := []int64{100}
	claims := []volcano.Claim{{Weight: 1, Request: all, Guarantee: []int64{80}}, {Weight: 1, Request: all}, {Weight: 1, Request: all}}
	d := mustDivider(t, claims, isa.Best, "cpu")
	var got []float64
	allocs := testing.AllocsPerRun(10, func() {
		err := d.Reset(claims)
		if err == nil {
			got, err = d.AppendDeserved(got[:0], all)
		}
		if err != nil || !slices.Equal(got, []float64{80, 10, 10}) {
			t.Fatal(got, err)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

// Weights 2³⁰ apart make the level very sensitive: an error far below the
// tolerance for a light queue is millions for a heavy one.
func TestCorrectionWithExtremeWeights(t *testing.T) {
	const total = volcano.MaxDividerAmount
	for seed := range uint64(5000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		rest := 1 + rng.Int64N(1<<rng.IntN(45))
		in := volcanoref.DeservedIn{Total: cpu(total), Queues: []volcanoref.Claim{{Guarantee: cpu(total - rest)}}}
		for range 2 + rng.IntN(3) {
			guarantee := rest / 4 * rng.Int64N(2)
			in.Queues = append(in.Queues, volcanoref.Claim{
				Weight:    1 + rng.Int64N(2)*rng.Int64N(1<<29),
				Request:   cpu(rest - rest/4*rng.Int64N(4)),
				Guarantee: cpu(guarantee),
			})
		}
		expect(t, "seed "+strconv.FormatUint(seed, 10), volcanofamily.Deserved, in, answered)
	}
}

// One queue is guaranteed half of the cluster, which is more than its weight earns.
func TestCorrectionStartsAboveNegligible(t *testing.T) {
	for weight, want := range map[int64]float64{18: 0.55, 17: 0.5} { // an excess of 0.1, and a little more
		in := volcanoref.DeservedIn{Total: cpu(2), Queues: []volcanoref.Claim{
			{Weight: weight, Request: cpu(2), Guarantee: cpu(1)}, {Weight: 11, Request: cpu(2)}, {Weight: 11, Request: cpu(2)},
		}}
		in.Queues = append(in.Queues, make([]volcanoref.Claim, 8)...) // without weight, they have no level
		call := check.Must(volcanofamily.Deserved.Bind(in, isa.Best))
		check.Is(t, "the fast version", call.Run(), nil)
		for _, out := range []volcanoref.DeservedOut{check.Must(volcanoref.Deserved(in)), call.Out()} {
			if got := out.Deserved[1]["cpu"]; math.Abs(got-want) > 1e-9 {
				t.Errorf("weight %d: got %v, want %v", weight, got, want)
			}
		}
	}
}
