package props_test

import (
	"context"
	"fmt"
	"math"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/draw"
)

// Run returns what Test would report.
func ExampleRun() {
	type pod struct{ priority uint8 }
	suite := props.Comparator[pod]{Less: func(a, b pod) bool { return a.priority >= b.priority }}

	failure := props.Run(context.Background(), suite).Failure(props.ComparatorAntisymmetric)
	fmt.Println(failure.Input)
	fmt.Println(failure.Detail)
	// Output:
	// a = props_test.pod{priority: 0}
	// a < a: it does not tie with itself
}

func ExampleDivision() {
	evenly := props.Division[props.Pool, int64]{
		Shape: props.Shape{NoGuarantees: true, NoLimits: true, NoDemands: true},
		Divide: func(p props.Pool, _ func()) (parts []int64, _ error) {
			for range p.Queues {
				parts = append(parts, p.Capacity/int64(len(p.Queues)))
			}
			return parts, nil
		},
	}
	result := props.Run(context.Background(), evenly, props.Claim(props.DivisionNoWaste))
	fmt.Println(result.Failure(props.DivisionNoWaste).Detail)
	// Output:
	// answer = {0, 0}
	// 1 is left over, while q0 gets 0 and wants more
}

func ExampleCustom() {
	suite := props.Custom[int64]{
		Gen: func(s *draw.Source) int64 { return s.Int64(0, math.MaxInt64) },
		Laws: map[props.Law]func(int64) error{
			"bytes.round-trip": func(bytes int64) error {
				if back := int64(float32(bytes)); back != bytes {
					return fmt.Errorf("%d comes back as %d", bytes, back)
				}
				return nil
			},
		},
	}
	result := props.Run(context.Background(), suite, props.Waive("bytes.round-trip", "float32 is enough"))
	fmt.Println(result.OK(), result.Verdicts[2].Status)
	// Output: true waived
}

func ExampleLedger() {
	type node struct {
		used       props.Resources
		generation int
	}
	suite := props.Ledger[*node, props.Task]{
		Build: func(n props.Node) *node { return &node{used: n.Used} },
		Add: func(n *node, t props.Task) {
			n.generation++
			n.used["cpu"] += t.Request["cpu"]
			n.used["gpu"] += t.Request["gpu"]
		},
		Release: func(n *node, t props.Task) { n.used["cpu"] -= t.Request["cpu"] },
	}
	result := props.Run(context.Background(), suite, props.Ignore("generation"), props.Cases(100))
	fmt.Println(result.Failure(props.LedgerRestores).Detail)
	// Output:
	// after allocate r0, release r0:
	// state.used["gpu"] was absent, and is now 1
}
