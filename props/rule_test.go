package props_test

import (
	"cmp"
	"errors"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

const mine props.Law = "my.law"

// forbid is the rule that no call is as bad says.
func forbid[In, Out any](bad func(In, Out) bool) props.Rule[In, Out] {
	return props.Rule[In, Out]{Law: mine, Says: "It is mine.", Check: func(t *props.Trial[In, Out]) error {
		if bad(t.In, t.Out) {
			return errors.New("forbidden")
		}
		return nil
	}}
}

func TestAnySuiteCanBeExtended(t *testing.T) {
	type usage struct{ props.Usage }
	share := props.Share[usage]{
		Build: func(u props.Usage) usage { return usage{u} },
		Share: always(func(u usage) float64 { return float64(u.Used["cpu"]) }),
	}
	counter := props.Ledger[*int, int]{
		Gen: func(*draw.Source) *int { return new(int) }, Request: func(s *draw.Source, _ string) int { return s.Int(0, 3) },
		Add: func(sum *int, n int) { *sum += n }, Release: func(sum *int, n int) { *sum -= n },
	}
	halving := props.Rounds[int]{Gen: func(s *draw.Source) int { return s.Int(0, 99) }, Round: func(n int) int { return min(n, max(n/2, 5)) }}
	double := always(func(n uint8) uint8 { return 2 * n })
	mustCatch(t,
		slip{mine, props.Extend(share, forbid(func(_ props.Usage, share float64) bool { return share > 6 })), "answer = 7\nforbidden"},
		slip{mine, props.Extend(share, forbid(func(u usage, _ float64) bool { return u.Total["gpu"] > 2 })), `"gpu": 3`},
		slip{mine, props.Extend(props.Comparator[uint16]{Compare: cmp.Compare[uint16]}, forbid(func(p [2]uint16, sign int) bool { return sign > 0 && p[1] > 3 })), "b = 5"},
		slip{mine, props.Extend(props.Choice[uint16]{Choose: always(func(l []uint16) int { return len(l) - 1 })}, forbid(func(_ []uint16, i int) bool { return i > 1 })), "{0, 0, 0}"},
		slip{mine, props.Extend(props.Copy[[]uint16]{Clone: slices.Clone[[]uint16]}, forbid(func(_, c []uint16) bool { return len(c) > 1 })), "{0, 0}"},
		slip{mine, props.Extend(counter, forbid(func(held []int, sum *int) bool { return len(held) == 2 && *sum == 6 })), "r0 = 3\nr1 = 3"},
		slip{mine, props.Extend(halving, forbid(func(first, last int) bool { return first != last })), "state = 6\nanswer = 5"},
		slip{mine, props.Extend(props.Agreement[uint8, uint8]{Reference: double, Candidate: double}, forbid(func(n, twice uint8) bool { return twice < n })), "input = 128"},
		slip{mine, props.Extend(props.NoAlloc[uint16]{Call: func(uint16) {}}, forbid(func(n uint16, _ struct{}) bool { return n > 8 })), "input = 9\nforbidden"},
		slip{mine, props.Extend(sound, forbid(func(n int, _ struct{}) bool { return n > 8 })), "input = 9\nforbidden"},
	)
}

func TestFunctionHasTheCommonLaws(t *testing.T) {
	of := func(f func([]uint16) uint16) props.Function[[]uint16, uint16] {
		return props.Function[[]uint16, uint16]{
			Call:    func(l []uint16) (uint16, error) { return f(l), nil },
			Gen:     func(s *draw.Source) []uint16 { return append(draw.Fill[[]uint16]()(s), 0) },
			Reorder: func(l []uint16) []uint16 { slices.Reverse(l); return l },
		}
	}
	var calls uint16
	mustCatch(t,
		slip{props.CallKeepsInput, of(func(l []uint16) uint16 { slices.Sort(l); return 0 }), "input[0] was 1, and is now 0"},
		slip{props.CallRepeatable, of(func([]uint16) uint16 { calls++; return calls }), "on another call"},
		slip{props.CallAnyOrder, of(func(l []uint16) uint16 { return l[0] }), "answer is 1, but with the lists reordered it is 0"},
	)
	mustPass(t, of(slices.Max[[]uint16]), props.Claim(props.CallAnyOrder))
}

func TestModelMayMutateAndCountsSteps(t *testing.T) {
	drain := props.Model[int, *int, int]{
		Gen:   func(s *draw.Source) int { return s.Int(0, 9) },
		Build: func(n int) *int { return &n },
		Call: func(_ int, n *int, step func()) (steps int, _ error) {
			for ; *n > 0; *n-- {
				step()
				steps++
			}
			return steps, nil
		},
		Rules:   []props.Rule[int, int]{forbid(func(n, steps int) bool { return n != steps })},
		Mutates: true,
	}
	mustPass(t, drain)
	drain.MaxSteps = func(int) int { return 4 }
	mustCatch(t, slip{props.CallEnds, drain, "input = &5"})
}

func TestRules(t *testing.T) {
	odd := errors.New("odd")
	half := props.Function[uint16, uint16]{Call: func(n uint16) (uint16, error) { return n / 2, []error{nil, odd}[n%2] }}
	with := func(r props.Rule[uint16, uint16]) props.Suite { return props.Extend(half, r) }
	never := forbid(func(uint16, uint16) bool { return true })
	mustSay(t, props.Run(t.Context(), with(never)), "my.law is broken. It is mine.")
	never.Claim = true
	mustPass(t, with(never))

	askNext := props.Rule[uint16, uint16]{Law: mine, Needs: "two answers in a row", Check: func(t *props.Trial[uint16, uint16]) error {
		_, err := t.Ask(t.In + 1)
		if !errors.Is(err, odd) {
			return errors.New("the function's error is lost")
		}
		return err
	}}
	mustSay(t, props.Run(t.Context(), with(askNext)), "my.law was never exercised. It needs two answers in a row")

	refusals := props.Rule[uint16, uint16]{Law: mine, OnRefusal: true, Check: func(t *props.Trial[uint16, uint16]) error { return t.Err }}
	mustCatch(t, slip{mine, with(refusals), "input = 1\nit returned the error \"odd\""})

	for want, suite := range map[string]props.Suite{
		"takes a Rule[uint16, uint16], not a Rule[int, int]": props.Extend(half, forbid(func(int, int) bool { return false })),
		`"call.ends" needs a name of its own`:                with(props.Rule[uint16, uint16]{Law: props.CallEnds, Check: never.Check}),
	} {
		mustSay(t, props.Run(t.Context(), suite), want)
	}
}
