package props_test

import (
	"cmp"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/draw/testdata/resource"
)

func TestSlipsInFieldsThatOnlyMethodsSet(t *testing.T) {
	type pod struct {
		Name string
		CPU  resource.Quantity
	}
	type app struct {
		Priority atomic.Int32
		Tasks    sync.Map
		OnDone   func()
	}
	clone := func(priority, tasks bool) props.Suite {
		return props.Copy[*app]{Clone: func(a *app) *app {
			clone := &app{OnDone: a.OnDone}
			if priority {
				clone.Priority.Store(a.Priority.Load())
			}
			for name, task := range a.Tasks.Range {
				if tasks {
					clone.Tasks.Store(name, task)
				}
			}
			return clone
		}}
	}
	mustCatch(t,
		slip{props.ComparatorAntisymmetric, props.Comparator[pod]{Compare: func(a, _ pod) int { return a.CPU.Thousandths().Sign() }}, "1000"},
		slip{props.ComparatorAntisymmetric, props.Comparator[*app]{Compare: func(a, b *app) int { return int(b.Priority.Load() - a.Priority.Load()) }}, "214748364"},
		slip{props.CopyEqual, clone(false, true), "original.Priority"},
		slip{props.CopyEqual, clone(true, false), "original.Tasks"},
	)
	mustPass(t, props.Comparator[pod]{Compare: func(a, b pod) int { return a.CPU.Cmp(b.CPU) }})
	mustPass(t, clone(true, true))
}

// The last key decides only between items that tie in 40 numbers and 3 lists.
func TestNearCopiesReachTheLastKey(t *testing.T) {
	type item struct {
		name    string
		lists   [3][]int32
		numbers [40]int32
		last    int64
	}
	suite := props.Comparator[item]{Compare: func(a, b item) int {
		for i := range a.lists {
			if order := cmp.Compare(len(a.lists[i]), len(b.lists[i])); order != 0 {
				return order
			}
		}
		for i := range a.numbers {
			if order := cmp.Compare(a.numbers[i], b.numbers[i]); order != 0 {
				return order
			}
		}
		return max(cmp.Compare(a.last, b.last), 0)
	}}
	for _, suite.ID = range []func(item) string{nil, func(it item) string { return it.name }} {
		result := props.Run(t.Context(), suite, props.Only(props.ComparatorAntisymmetric), props.Cases(50))
		mustSay(t, result, "comparator.antisymmetric is broken")
	}
}

func TestGeneratorThatRedrawsShrinksCheaply(t *testing.T) {
	draws := 0
	positive := func(s *draw.Source) (n int) {
		for ; n == 0; draws++ {
			n = s.Int(0, 1<<40)
		}
		return n
	}
	mustCatch(t, slip{props.ComparatorAntisymmetric, props.Comparator[int]{Gen: positive, Less: func(a, b int) bool { return a <= b }}, "a = 1\n"})
	if draws > 10_000 {
		t.Errorf("it drew %d numbers", draws)
	}
}
