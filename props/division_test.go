package props_test

import (
	"math"
	"testing"
	"time"

	"github.com/schedkern/schedkern/props"
)

// waterFill bisects for the level at which the parts use up the capacity.
func waterFill(p props.Pool) []float64 {
	parts := make([]float64, len(p.Queues))
	fill := func(level float64) (sum float64) {
		for i, q := range p.Queues {
			parts[i] = min(max(level*float64(q.Weight), float64(q.Guarantee)), float64(min(q.Demand, q.Limit)))
			sum += parts[i]
		}
		return sum
	}
	low, high := 0.0, float64(p.Capacity)+1
	for range 60 {
		if middle := (low + high) / 2; fill(middle) <= float64(p.Capacity) {
			low = middle
		} else {
			high = middle
		}
	}
	fill(low)
	return parts
}

func dividing(divide func(props.Pool) []float64) props.Division[props.Pool, float64] {
	return props.Division[props.Pool, float64]{Divide: func(p props.Pool, _ func()) ([]float64, error) { return divide(p), nil }}
}

// misreading is a correct division of a pool whose queues it has got wrong.
func misreading(edit func(i int, q *props.Queue)) props.Division[props.Pool, float64] {
	return dividing(func(p props.Pool) []float64 {
		p.Queues = append([]props.Queue(nil), p.Queues...)
		for i := range p.Queues {
			edit(i, &p.Queues[i])
		}
		return waterFill(p)
	})
}

func rounding(round func(float64) float64) props.Division[props.Pool, float64] {
	return dividing(func(p props.Pool) []float64 {
		parts := waterFill(p)
		for i := range parts {
			parts[i] = round(parts[i])
		}
		return parts
	})
}

var divisionClaims = props.Claim(props.DivisionNoWaste, props.DivisionFair, props.DivisionEqual, props.CallAnyOrder)

func TestDivision(t *testing.T) {
	noLimits := misreading(func(_ int, q *props.Queue) { q.Limit = math.MaxInt64 })
	noGuarantees := misreading(func(_ int, q *props.Queue) { q.Guarantee = 0 })
	noDemands := misreading(func(_ int, q *props.Queue) { q.Demand = math.MaxInt64 })
	firstFavoured := misreading(func(i int, q *props.Queue) { q.Weight *= int64(max(2-i, 1)) })
	mustCatch(t,
		slip{props.DivisionWithinCapacity, rounding(math.Ceil), "exceed the capacity of 1 by 1"},
		slip{props.DivisionBounds, noLimits, "Shape.NoLimits"},
		slip{props.DivisionBounds, noGuarantees, "Shape.NoGuarantees"},
		slip{props.DivisionBounds, rounding(func(x float64) float64 { return x * x / x }), "q0 gets NaN"},
		slip{props.DivisionBounds, rounding(func(x float64) float64 { return x - 1 }), "q0 gets -1"},
		slip{props.DivisionBounds, dividing(func(props.Pool) []float64 { return nil }), "0 parts for 1 queues"},
		slip{props.DivisionWithinDemand, noDemands, "Shape.NoDemands"},
		slip{props.DivisionNoWaste, rounding(math.Floor), "1 is left over"},
		slip{props.DivisionFair, misreading(func(_ int, q *props.Queue) { q.Weight = min(q.Weight, 1) }), "and wants more"},
		slip{props.DivisionEqual, firstFavoured, "but q1 gets"},
		slip{props.CallAnyOrder, firstFavoured, "with the lists reversed"},
	)
	noLimits.Shape.NoLimits, noGuarantees.Shape.NoGuarantees, noDemands.Shape.NoDemands = true, true, true
	for _, correct := range []props.Suite{dividing(waterFill), noLimits, noGuarantees, noDemands} {
		mustPass(t, correct, divisionClaims, props.Cases(500))
	}
	coarse := rounding(func(x float64) float64 { return x + 0.05 })
	coarse.Slack = 0.1
	mustPass(t, coarse, divisionClaims, props.Cases(200))
}

func TestMultiDivision(t *testing.T) {
	multi := func(divide func(resource string, p props.Pool) []float64) props.Suite {
		return props.MultiDivision[props.Pools, float64]{Divide: func(pools props.Pools, _ func()) (map[string][]float64, error) {
			parts := map[string][]float64{}
			for resource, pool := range pools {
				parts[resource] = divide(resource, pool)
			}
			return parts, nil
		}}
	}
	mustCatch(t, slip{props.DivisionNoWaste, multi(func(resource string, p props.Pool) []float64 {
		if resource == "gpu" {
			p.Capacity /= 2
		}
		return waterFill(p)
	}), "gpu: 1 is left over"})
	mustPass(t, multi(func(_ string, p props.Pool) []float64 { return waterFill(p) }), divisionClaims, props.Cases(300))
}

func TestStepsAreJudgedWithoutTheClock(t *testing.T) {
	counting := props.Division[props.Pool, float64]{MaxSteps: 5, Divide: func(p props.Pool, step func()) ([]float64, error) {
		for range p.Capacity {
			step()
		}
		return waterFill(p), nil
	}}
	mustCatch(t, slip{props.CallEnds, counting, "Capacity: 6,"})
	if result := props.Run(t.Context(), counting, props.Cases(100)); result.Failure(props.CallNoPanic) != nil {
		t.Errorf("running out of steps counts as a panic:\n%v", result)
	}

	const timeout = 200 * time.Millisecond
	slowOnce := 30
	mustPass(t, props.Division[props.Pool, float64]{Divide: func(p props.Pool, step func()) ([]float64, error) {
		for ; slowOnce > 0; slowOnce-- {
			time.Sleep(timeout / 20)
			step()
		}
		return waterFill(p), nil
	}}, props.Timeout(timeout), props.Cases(100))
}
