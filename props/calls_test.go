package props_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

func TestGivenIsShrunkAndPrinted(t *testing.T) {
	type mode struct {
		Pinned  uint8
		Reverse bool
	}
	suite := props.Given(nil, func(m mode) props.Suite {
		return props.Comparator[uint8]{Less: func(a, b uint8) bool { return a < b || (m.Reverse && a == m.Pinned) }}
	})
	mustCatch(t, slip{props.ComparatorAntisymmetric, suite, "given = props_test.mode{Pinned: 0, Reverse: true}\na = 0\n"})
	mustCatch(t, slip{mine, props.Extend(suite, forbid(func(p [2]uint8, _ int) bool { return p[0] > 2 })), "a = 3"})
	mustSay(t, props.Run(t.Context(), props.Given(nil, func(int) props.Suite { return props.Choice[int]{} })), "Choose is not set")
}

// anyLowest picks at random among the items with the lowest key.
func anyLowest[T any](items []T, key func(T) int64) int {
	order := rand.Perm(len(items))
	return slices.MinFunc(order, func(i, j int) int { return cmp.Compare(key(items[i]), key(items[j])) })
}

func TestAnyOfSeveralEqualsPasses(t *testing.T) {
	cpu := func(n props.Node) int64 { return n.Used["cpu"] }
	choice := props.Choice[props.Node]{Choose: always(func(nodes []props.Node) int { return anyLowest(nodes, cpu) })}
	keyed := choice
	keyed.Keys = []props.Key[props.Node]{props.By(cpu)}
	victims := props.Victims[props.Preemption]{Select: always(func(p props.Preemption) []string {
		if len(p.Tasks) == 0 {
			return nil
		}
		return []string{p.Tasks[anyLowest(p.Tasks, func(t props.Task) int64 { return int64(t.Priority) })].Name}
	})}
	placement := props.Placement[props.Batch]{Place: always(func(b props.Batch) map[string]string {
		for _, i := range rand.Perm(len(b.Nodes)) {
			if len(b.Pods) > 0 && fits(b.Pods[0].Request, b.Nodes[i].Free()) {
				return map[string]string{b.Pods[0].Name: b.Nodes[i].Name}
			}
		}
		return nil
	})}
	for _, suite := range []props.Suite{choice, keyed, victims, placement} {
		result := props.Run(t.Context(), suite, props.Cases(300), props.Claim(props.CallConcurrent))
		if !result.OK() || !strings.Contains(result.String(), "passed as a choice among equals") {
			t.Errorf("want a pass that mentions ties, got:\n%v", result)
		}
		mustSay(t, props.Run(t.Context(), suite, props.Cases(300), props.Claim(props.CallRepeatable)), "call.repeatable is broken")
	}

	keyed.Choose = always(func(nodes []props.Node) int { return rand.N(len(nodes)) })
	mustSay(t, props.Run(t.Context(), keyed, props.Cases(300), props.Skip(props.ChoiceBest)), "call.repeatable is broken")
}

func TestStatedTies(t *testing.T) {
	lowest := props.Function[[]int8, int]{
		Gen:  func(s *draw.Source) []int8 { return append(draw.Fill[[]int8]()(s), 0) },
		Call: always(func(l []int8) int { return anyLowest(l, func(n int8) int64 { return int64(n / 2) }) }),
	}
	mustPass(t, lowest, props.Ties(func(l []int8, a, b int) bool { return l[a]/2 == l[b]/2 }))
	mustSay(t, props.Run(t.Context(), lowest, props.Ties(func(l []int8, a, b int) bool { return l[a] == l[b] })), "call.repeatable is broken")
	mustSay(t, props.Run(t.Context(), lowest, props.Ties(func(_, _, _ int) bool { return true })), "takes Ties[[]int8, int], not Ties[int, int]")
}

func TestExpectedErrors(t *testing.T) {
	errNegative := errors.New("negative")
	root := props.Function[int8, int8]{Call: func(n int8) (int8, error) {
		if n < 0 {
			return 0, fmt.Errorf("%d is %w", n, errNegative)
		}
		return n, nil
	}}
	mustPass(t, root, props.Errors(errNegative))
	mustCatchWith(t, props.Errors(errors.ErrUnsupported), slip{props.CallExpectedErrors, root, "it returned the error: -1 is negative"})

	// Inputs that the suite itself keeps from the function are no errors of the function.
	mustPass(t, props.Score[props.Offer]{Filtered: true, Score: always(func(props.Offer) float64 { return 0 })}, props.Errors())
}

func TestConcurrentCalls(t *testing.T) {
	var shared atomic.Int32
	mustCatch(t, slip{props.CallConcurrent, props.Function[int32, int32]{Call: always(func(n int32) int32 {
		shared.Store(n)
		runtime.Gosched()
		return shared.Load()
	})}, "beside a call on the other input"})
	mustPass(t, props.Comparator[int]{Compare: cmp.Compare[int]}, props.Claim(props.CallConcurrent), props.Cases(100))
}

func TestFewRounds(t *testing.T) {
	dealing := func(unit func(props.Pool) int64) props.Suite {
		return props.Division[props.Pool, int64]{
			Shape: props.Shape{Max: 100},
			Divide: func(p props.Pool, step func()) ([]int64, error) {
				for left := p.Capacity; left > 0; left -= unit(p) {
					step()
				}
				return make([]int64, len(p.Queues)), nil
			},
		}
	}
	mustCatch(t, slip{props.DivisionFewRounds, dealing(func(props.Pool) int64 { return 1 }), "it took 3 rounds, where 2 would do"})
	mustPass(t, dealing(func(p props.Pool) int64 { return p.Capacity }), props.Only(props.DivisionFewRounds))
}

func TestGangsAreJobs(t *testing.T) {
	// It places the pods of one job, and those only if they ask for nothing.
	mustPass(t, props.Placement[props.Batch]{
		Adjust: func(b *props.Batch) {
			for i := range b.Pods {
				b.Pods[i].Request = nil
			}
		},
		Place: always(func(b props.Batch) map[string]string {
			placed := map[string]string{}
			for _, pod := range b.Pods {
				if len(b.Nodes) > 0 && pod.Job == "j0" {
					placed[pod.Name] = b.Nodes[0].Name
				}
			}
			return placed
		}),
	}, props.Claim(props.PlacementGang))
}

func TestNoAllocSeesRareAllocations(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("under the race detector, only a function that always allocates is faulted")
	}
	type job struct{ Log []int }
	calls, scratch := 0, make([]int, 0, 1000)
	on := func(some func(int) bool) func(*job) {
		return func(*job) {
			if calls++; some(calls) {
				sink.Store(new([]int))
			}
		}
	}
	for name, call := range map[string]func(*job){
		"9 of 10":           on(func(n int) bool { return n%10 > 0 }),
		"1 of 50":           on(func(n int) bool { return n%50 == 0 }),
		"growing for ever":  func(*job) { scratch = append(scratch, 0) },
		"growing the input": func(j *job) { j.Log = append(j.Log, 0) },
	} {
		if result := props.Run(t.Context(), props.NoAlloc[*job]{Call: call}); result.Failure(props.AllocNone) == nil {
			t.Errorf("%s:\n%v", name, result)
		}
	}
	var recent []int
	mustPass(t, props.NoAlloc[int]{Call: func(n int) {
		if recent = append(recent, n); len(recent) == 256 {
			recent = recent[:0]
		}
	}})
}
