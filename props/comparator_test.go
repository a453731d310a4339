package props_test

import (
	"cmp"
	"log/slog"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

type job struct {
	name       string
	used, owed int32
}

func jobName(j job) string { return j.name }

func TestComparator(t *testing.T) {
	byUsed := func(a, b job) int { return cmp.Compare(a.used, b.used) }
	usedThenName := []props.Key[job]{props.By(func(j job) int32 { return j.used }), props.By(jobName).Descending()}
	calls := 0
	mustCatch(t,
		slip{props.ComparatorAntisymmetric, props.Comparator[int]{Less: func(a, b int) bool { return a <= b }}, "a = 0\na < a: it does not tie with itself"},
		slip{props.ComparatorAntisymmetric, props.Comparator[int]{Compare: func(a, b int) int { return max(cmp.Compare(a, b), 0) }}, "a ties with b, but b > a"},
		slip{props.ComparatorTransitive, props.Comparator[uint]{Less: func(a, b uint) bool { return (a+1)%3 == b%3 }}, ", but a > "},
		slip{props.ComparatorTiesTransitive, props.Comparator[float64]{Less: func(a, b float64) bool { return a < b-0.1 }}, "ties with"},
		slip{props.ComparatorFollowsKeys, props.Comparator[job]{Compare: byUsed, Keys: usedThenName}, `Keys[1] puts b ("b") before a ("a")`},
		slip{props.ComparatorTotal, props.Comparator[job]{Compare: byUsed}, "set the suite's ID"},
		slip{props.CallRepeatable, props.Comparator[int]{Compare: func(int, int) int { calls++; return calls % 2 }}, "on another call"},
		slip{props.CallKeepsInput, props.Comparator[*job]{Compare: func(a, _ *job) int { a.owed = 7; return 0 }}, "input[0].owed was 0, and is now 7"},
	)
	total := func(a, b job) int { return cmp.Or(byUsed(a, b), cmp.Compare(b.name, a.name)) }
	mustPass(t, props.Comparator[job]{Compare: total, Keys: usedThenName, ID: jobName}, props.Claim(props.ComparatorTotal))
	mustPass(t, props.Comparator[bool]{Less: func(a, b bool) bool { return !a && b }}, props.Claim(props.ComparatorTotal))
	mustPass(t, props.Comparator[props.Task]{Less: func(a, b props.Task) bool { return a.Name < b.Name }}, props.Claim(props.ComparatorTotal))
}

// Numbers compare as numbers and all else as text, so 9 < 10 < 1a < 9.
func TestComparatorMeetsNamesThatAreNearlyNumbers(t *testing.T) {
	for _, stem := range []string{"", "a-"} {
		natural := props.Comparator[job]{ID: jobName, Compare: func(a, b job) int {
			x, errA := strconv.Atoi(strings.TrimPrefix(a.name, stem))
			y, errB := strconv.Atoi(strings.TrimPrefix(b.name, stem))
			if errA == nil && errB == nil && strings.HasPrefix(a.name, stem) && strings.HasPrefix(b.name, stem) {
				return cmp.Or(cmp.Compare(a.used, b.used), cmp.Compare(x, y))
			}
			return cmp.Or(cmp.Compare(a.used, b.used), cmp.Compare(a.name, b.name))
		}}
		for seed := range uint64(10) {
			mustCatchWith(t, props.Seed(seed), slip{props.ComparatorTransitive, natural, "1a"})
		}
	}
}

func TestKeysLeaveNearTiesOpen(t *testing.T) {
	const big = 1 << 40
	rounded := props.Comparator[int64]{
		Gen:     func(s *draw.Source) int64 { return draw.OneOf[int64](s, 1, 2, big, big+1) },
		Compare: func(a, b int64) int { return cmp.Compare(float32(a), float32(b)) },
	}
	for _, key := range []props.Key[int64]{
		props.By(func(n int64) float64 { return float64(n) }),
		props.ByRatio(func(n int64) (int64, int64) { return n, 3 }),
	} {
		rounded.Keys = []props.Key[int64]{key}
		mustPass(t, rounded)
		mustSay(t, props.Run(t.Context(), rounded, props.Tolerance(0), props.Cases(100)), "comparator.follows-keys is broken")
	}
	rounded.Keys = []props.Key[int64]{props.By(func(int64) float64 { return math.NaN() })}
	mustSay(t, props.Run(t.Context(), rounded, props.Cases(100)), "comparator.follows-keys was never exercised")
}

func TestChoice(t *testing.T) {
	keys := []props.Key[job]{props.By(func(j job) int32 { return j.used })}
	choice := func(choose func([]job) int) props.Suite {
		return props.Choice[job]{Choose: always(choose), Keys: keys, ID: jobName}
	}
	least := func(compare func(a, b job) int) func([]job) int {
		return func(jobs []job) int { return slices.Index(jobs, slices.MinFunc(jobs, compare)) }
	}
	mustCatch(t,
		slip{props.ChoiceValid, choice(func(jobs []job) int { return len(jobs) }), "index 1 of 1"},
		slip{props.ChoiceBest, choice(func([]job) int { return 0 }), "Keys[0] puts items[1]"},
		slip{props.CallAnyOrder, choice(least(func(a, b job) int { return cmp.Compare(a.used, b.used) })), "reversed"},
	)
	mustPass(t, choice(least(func(a, b job) int {
		return cmp.Or(cmp.Compare(a.used, b.used), cmp.Compare(a.name, b.name))
	})), props.Claim(props.CallAnyOrder))
}

func TestOrdersWithAnEpsilonAreCaught(t *testing.T) {
	type queue struct {
		name        string
		priority    int32
		share       float64
		used, total int64
		created     time.Time
	}
	within := func(epsilon float64, key func(queue) float64) slip {
		return slip{props.ComparatorTransitive, props.Comparator[queue]{
			Gen: draw.Fill[queue](draw.Within(1, 1<<40)),
			Compare: func(a, b queue) int {
				byKey := cmp.Compare(key(a), key(b))
				if math.Abs(key(a)-key(b)) <= epsilon {
					byKey = 0
				}
				return cmp.Or(cmp.Compare(b.priority, a.priority), byKey, cmp.Compare(a.name, b.name))
			},
		}, ""}
	}
	mustCatch(t,
		within(1e-9, func(q queue) float64 { return q.share }),
		within(1e-6, func(q queue) float64 { return float64(q.used) / float64(q.total) }),
		within(60, func(q queue) float64 { return float64(q.created.Unix()) }),
	)
}

func TestCachesAndLoggersInAnInput(t *testing.T) {
	type job struct {
		priority, calls int
		log             *slog.Logger
		ctx             any
	}
	var text strings.Builder
	log := slog.New(slog.NewTextHandler(&text, nil))
	suite := props.Comparator[*job]{
		Gen: func(s *draw.Source) *job { return &job{priority: s.Int(0, 9), log: log, ctx: t.Context()} },
		Compare: func(a, b *job) int {
			a.calls++
			a.log.Info("comparing")
			return cmp.Compare(a.priority, b.priority)
		},
	}
	mustPass(t, suite, props.Ignore("calls"), props.Claim(props.ComparatorTotal), props.Cases(20))
	mustSay(t, props.Run(t.Context(), suite, props.Cases(20)), "input[0].calls was 0, and is now 1\n    Found by case 1 of seed 1.\n    If that field")
}
