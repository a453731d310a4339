package family_test

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/isa"
	"github.com/schedkern/schedkern/props/draw"
)

type peakIn struct {
	Loads []int64 `json:"loads"`
}

type peakOut struct {
	Peak int64 `json:"peak"`
}

const errIdle kernels.Refusal = "idle"

func referencePeak(in peakIn) (peakOut, error) {
	if len(in.Loads) == 0 {
		return peakOut{}, errIdle
	}
	return peakOut{slices.Max(in.Loads)}, nil
}

// toyKernel defines the largest of some loads, given a fast version of it.
func toyKernel(fast func([]int64) int64) *family.Def[peakIn, peakOut] {
	return &family.Def[peakIn, peakOut]{
		Name:      "toy.peak",
		Summary:   "the largest load",
		Reference: referencePeak,
		Refusals:  []kernels.Refusal{errIdle},
		Bind: func(in peakIn, _ isa.Set) (family.Call[peakOut], error) {
			if len(in.Loads) == 0 {
				return family.Call[peakOut]{}, errIdle
			}
			var peak int64
			return family.Call[peakOut]{
				Run: func() error { peak = fast(in.Loads); return nil },
				Out: func() peakOut { return peakOut{peak} },
			}, nil
		},
		Generate: func(s *draw.Source) peakIn {
			return peakIn{draw.List(s, 0, 300, func(int) int64 { return s.Int64(0, math.MaxInt64) })}
		},
		Laws: []family.Law[peakIn, peakOut]{
			{Name: "toy.attained", Says: "The peak is one of the loads.", Check: peakIsAttained},
			{Name: "toy.any_order", Says: "The order of the loads does not matter.", Check: peakIgnoresOrder},
		},
	}
}

func peakIsAttained(t *family.Trial[peakIn, peakOut]) error {
	if !slices.Contains(t.In.Loads, t.Out.Peak) {
		return fmt.Errorf("no load is %d", t.Out.Peak)
	}
	return nil
}

func peakIgnoresOrder(t *family.Trial[peakIn, peakOut]) error {
	t.Assume(len(t.In.Loads) >= 2)
	shuffled := t.MustAsk(peakIn{draw.Shuffled(t.Draw(), t.In.Loads)})
	return family.Same("shuffled, the answer", shuffled, t.Out)
}

func Example() {
	narrowed := toyKernel(func(loads []int64) int64 { return int64(int32(slices.Max(loads))) })
	search := family.Search{Kernel: narrowed, Judging: family.Judging{Impls: family.FastImpls(false)}}
	fmt.Println(search.First(context.Background(), 0, 100).Failures[0].Err)
	// Output:
	// toy.peak (fast) breaks toy.attained: The peak is one of the loads.
	//   no load is -2147483648
	//   in:   {"loads":[2147483648]}
	//   got:  {"peak":-2147483648}
	//   want: {"peak":2147483648}
}
