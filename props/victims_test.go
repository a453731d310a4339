package props_test

import (
	"cmp"
	"errors"
	"slices"
	"testing"

	"github.com/schedkern/schedkern/props"
)

func outranks(preemptor, task props.Task) bool { return task.Priority < preemptor.Priority }

func importantFirst(a, b props.Task) int {
	return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Name, b.Name))
}

// reprieve evicts every eligible task, and puts back those that it can in the given order.
func reprieve(p props.Preemption, order func(a, b props.Task) int) (victims []string) {
	free := p.Free()
	candidates := slices.DeleteFunc(slices.Clone(p.Tasks), func(t props.Task) bool { return !outranks(p.Preemptor, t) })
	slices.SortStableFunc(candidates, order)
	for _, task := range candidates {
		addTo(free, task.Request, 1)
	}
	if !fits(p.Preemptor.Request, free) {
		return nil
	}
	for _, task := range candidates {
		if addTo(free, task.Request, -1); !fits(p.Preemptor.Request, free) {
			addTo(free, task.Request, 1)
			victims = append(victims, task.Name)
		}
	}
	return victims
}

func TestVictims(t *testing.T) {
	selecting := func(f func(props.Preemption) []string) props.Victims[props.Preemption] {
		return props.Victims[props.Preemption]{Select: always(f), Eligible: outranks}
	}
	edited := func(edit func([]string) []string) props.Suite {
		return selecting(func(p props.Preemption) []string { return edit(reprieve(p, importantFirst)) })
	}
	everyone := selecting(func(p props.Preemption) (names []string) {
		for _, task := range p.Tasks {
			names = append(names, task.Name)
		}
		return names
	})
	asListed := selecting(func(p props.Preemption) []string { return reprieve(p, func(_, _ props.Task) int { return 0 }) })
	refusing := props.Victims[props.Preemption]{Select: func(props.Preemption) ([]string, error) { return nil, errors.New("no") }}
	mustCatch(t,
		slip{props.VictimsDistinct, edited(func(v []string) []string { return append(v, v...) }), `"t0" is listed twice`},
		slip{props.VictimsEligible, edited(func(v []string) []string { return append(v, "preemptor") }), "no task of the node"},
		slip{props.VictimsEligible, everyone, `"t0" is not eligible`},
		slip{props.VictimsSufficient, edited(func(v []string) []string { return v[:min(len(v), 2)] }), "in vain"},
		slip{props.VictimsNeeded, everyone, "fits already"},
		slip{props.VictimsMinimal, everyone, `"t0" can be put back`},
		slip{props.VictimsComplete, edited(func([]string) []string { return nil }), "nobody is evicted"},
		slip{props.VictimsComplete, refusing, `the error "no"`},
		slip{props.VictimsLowest, asListed, "without evicting any task that high"},
		slip{props.VictimsNoSwap, asListed, "could be evicted in place of"},
		slip{props.CallAnyOrder, asListed, "with the lists reversed"},
		slip{props.CallKeepsInput, selecting(func(p props.Preemption) []string { slices.SortFunc(p.Tasks, importantFirst); return nil }), "input.Tasks[0].Name"},
	)
	mustPass(t, edited(slices.Clone), props.Claim(props.VictimsSufficient, props.VictimsNeeded,
		props.VictimsMinimal, props.VictimsComplete, props.VictimsLowest, props.CallAnyOrder))
}

func TestRounds(t *testing.T) {
	type state struct{ held, round int64 }
	settling := func(next func(int64) int64) props.Rounds[*state] {
		return props.Rounds[*state]{
			Build:     func(p props.Pool) *state { return &state{held: p.Capacity} },
			Round:     func(s *state) *state { s.held, s.round = next(s.held), s.round+1; return s },
			MaxRounds: 40,
		}
	}
	ignore := props.Ignore("round")
	mustCatchWith(t, ignore,
		slip{props.RoundsSettle, settling(func(n int64) int64 { return (n + 1) % 3 }), "repeats itself every 3 rounds"},
		slip{props.RoundsSettle, settling(func(n int64) int64 { return n + 1 }), "not at rest after 40 rounds"},
	)
	mustPass(t, settling(func(n int64) int64 { return max(n-1, 0) }), ignore)
	mustSay(t, props.Run(t.Context(), settling(func(n int64) int64 { return n }), ignore, props.Cases(50)), "rounds.settle was never exercised")
}
