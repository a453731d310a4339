package props_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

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

// A law of your own can ask the function about other inputs.
func ExampleFunction() {
	type demand struct{ Pods, PodsPerNode uint8 }
	suite := props.Function[demand, uint8]{
		Call: func(d demand) (uint8, error) {
			if d.PodsPerNode == 0 {
				return 0, errors.New("no pod fits")
			}
			return (d.Pods + d.PodsPerNode - 1) / d.PodsPerNode, nil
		},
		Rules: []props.Rule[demand, uint8]{{
			Law: "nodes.monotone", Says: "Fewer pods never need more nodes.",
			Check: func(t *props.Trial[demand, uint8]) error {
				fewer, err := t.Ask(demand{t.In.Pods / 2, t.In.PodsPerNode})
				if err == nil && fewer > t.Out {
					return fmt.Errorf("half as many need %d", fewer)
				}
				return err
			},
		}},
	}
	failure := props.Run(context.Background(), suite).Failure("nodes.monotone")
	fmt.Println(failure.Input)
	fmt.Println(failure.Detail)
	// Output:
	// input = props_test.demand{Pods: 2, PodsPerNode: 255}
	// answer = 0
	// half as many need 1
}

func ExampleExtend() {
	evictAll := props.Victims[props.Preemption]{Select: func(p props.Preemption) (names []string, _ error) {
		for _, task := range p.Tasks {
			names = append(names, task.Name)
		}
		return names, nil
	}}
	suite := props.Extend(evictAll, props.Rule[props.Preemption, []string]{
		Law: "victims.spare-protected", Says: "A protected task is never evicted.",
		Check: func(t *props.Trial[props.Preemption, []string]) error {
			for _, task := range t.In.Tasks {
				if task.Protected && slices.Contains(t.Out, task.Name) {
					return fmt.Errorf("%s is protected", task.Name)
				}
			}
			return nil
		},
	})
	fmt.Println(props.Run(context.Background(), suite).Failure("victims.spare-protected").Detail)
	// Output:
	// answer = {"t0"}
	// t0 is protected
}

// Spread is a new kind of suite, for functions that deal replicas out to zones.
type Spread[In any] struct {
	Build func(Zones) In
	Deal  func(In) ([]int, error)
}

// Zones is its model.
type Zones struct{ Zones, Replicas int }

func (s Spread[In]) Plan() (*props.Plan, error) {
	return props.Model[Zones, In, []int]{
		Name:  "spread",
		Gen:   func(s *draw.Source) Zones { return Zones{s.Int(1, 5), s.Int(0, 100)} },
		Build: s.Build,
		Call:  func(_ Zones, in In, _ func()) ([]int, error) { return s.Deal(in) },
		Rules: []props.Rule[Zones, []int]{{
			Law: "spread.even", Says: "No zone has two replicas more than another.",
			Check: func(t *props.Trial[Zones, []int]) error {
				if skew := slices.Max(t.Out) - slices.Min(t.Out); skew > 1 {
					return fmt.Errorf("the skew is %d", skew)
				}
				return nil
			},
		}},
	}.Plan()
}

func ExampleModel() {
	type deployment struct{ replicas, zones int }
	suite := Spread[deployment]{
		Build: func(z Zones) deployment { return deployment{z.Replicas, z.Zones} },
		Deal: func(d deployment) ([]int, error) {
			counts := slices.Repeat([]int{d.replicas / d.zones}, d.zones)
			counts[0] += d.replicas % d.zones
			return counts, nil
		},
	}
	fmt.Println(props.Run(context.Background(), suite).Failure("spread.even").Input)
	// Output: input = props_test.deployment{replicas: 2, zones: 3}
}

func ExampleResourcesAs() {
	type resourceName string
	amounts := props.ResourcesAs[map[resourceName]float64](props.Resources{"cpu": 500, "gpu": 0})
	fmt.Println(amounts["cpu"]/1000, len(amounts))
	// Output: 0.5 2
}
