package faults

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/schedkern/schedkern/props"
)

func divisionFaults() []Fault {
	return []Fault{{
		Name: "endless-doubling", Origin: "Hadoop YARN-8833",
		Mistake: "doubles a level until a 32-bit sum reaches the capacity",
		Laws:    laws(props.CallEnds),
		Faulty:  props.Division[props.Pool, int64]{Divide: fillToLevel[int32]},
		Mended:  props.Division[props.Pool, int64]{Divide: fillToLevel[int64]},
	}, {
		Name: "round-each", Origin: "Koordinator #2876",
		Mistake: "rounds each queue's part to the nearest integer on its own",
		Laws:    laws(props.DivisionWithinCapacity, props.DivisionNoWaste), Claims: laws(props.DivisionNoWaste, props.DivisionFair),
		Faulty: fillInRounds(subtractToZero, roundEach),
		Mended: fillInRounds(subtractToZero, largestRemainders),
	}, {
		Name: "guarantees-over-total", Origin: "Volcano #3127",
		Mistake: "takes the guarantees from the capacity with a subtraction that panics below zero",
		Laws:    laws(props.DivisionBounds),
		Faulty:  fillInRounds(subtractOrPanic, largestRemainders),
		Mended:  fillInRounds(subtractToZero, largestRemainders),
	}}
}

func ceiling(q props.Queue) int64 { return min(q.Demand, q.Limit) }

var errCapacity = errors.New("the capacity does not fit in 32 bits")

// fillToLevel gives each queue its weight times a level, within its bounds, and
// searches for the highest level that fits.
func fillToLevel[Sum int32 | int64](p props.Pool, step func()) ([]int64, error) {
	if p.Capacity > math.MaxInt32 {
		return nil, errCapacity
	}
	parts := make([]int64, len(p.Queues))
	fill := func(level float64) int64 {
		step()
		var sum Sum
		for i, q := range p.Queues {
			parts[i] = min(max(int64(min(float64(q.Weight)*level, math.MaxInt32)), q.Guarantee), ceiling(q), p.Capacity)
			sum += Sum(parts[i])
		}
		return int64(sum)
	}
	fill(math.MaxInt32)
	var wanted int64
	for _, part := range parts {
		wanted = min(wanted+part, p.Capacity)
	}
	low, high := 0.0, 1.0
	for fill(high) < wanted {
		high = min(2*high, math.MaxInt32)
	}
	for range 50 {
		if middle := (low + high) / 2; fill(middle) <= wanted {
			low = middle
		} else {
			high = middle
		}
	}
	fill(low)
	return parts, nil
}

// fillInRounds meets the guarantees, then hands out the rest by weight, and in
// further rounds whatever satisfied queues hand back.
func fillInRounds(subtract func(a, b int64) int64, apportion func(amount int64, weights []int64) []int64) props.Suite {
	return props.Division[props.Pool, int64]{Divide: func(p props.Pool, step func()) ([]int64, error) {
		parts, weights := make([]int64, len(p.Queues)), make([]int64, len(p.Queues))
		for i, q := range p.Queues {
			parts[i], weights[i] = q.Guarantee, q.Weight
		}
		for left := subtract(p.Capacity, sum(parts)); left > 0 && sum(weights) > 0; {
			step()
			portions := apportion(left, weights)
			left = 0
			for i, q := range p.Queues {
				parts[i] += portions[i]
				if most := max(ceiling(q), q.Guarantee); parts[i] >= most {
					left += parts[i] - most
					parts[i], weights[i] = most, 0
				}
			}
		}
		return parts, nil
	}}
}

func sum(amounts []int64) (total int64) {
	for _, amount := range amounts {
		total += amount
	}
	return total
}

func subtractToZero(a, b int64) int64 { return max(a-b, 0) }

func subtractOrPanic(a, b int64) int64 {
	if b > a {
		panic("resource is not sufficient to do operation")
	}
	return a - b
}

func roundEach(amount int64, weights []int64) []int64 {
	portions, total := make([]int64, len(weights)), sum(weights)
	for i, weight := range weights {
		portions[i] = (2*amount*weight + total) / (2 * total)
	}
	return portions
}

func largestRemainders(amount int64, weights []int64) []int64 {
	portions, order, total := make([]int64, len(weights)), make([]int, len(weights)), sum(weights)
	for i, weight := range weights {
		portions[i], order[i] = amount*weight/total, i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(amount*weights[j]%total, amount*weights[i]%total) })
	for _, i := range order[:amount-sum(portions)] {
		portions[i]++
	}
	return portions
}
