package props

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A split is one pool and the parts that it was divided into.
type split struct {
	Pool
	parts []float64
	err   error   // a refusal or a crash
	slack float64 // by how much one part may be off
}

func newSplit[N Number](t *trial, p Pool, parts []N, err error, slack float64) split {
	s := split{Pool: p, parts: make([]float64, len(parts)), err: err, slack: slack}
	scale := p.scale()
	for i, part := range parts {
		if s.parts[i] = float64(part); finite(s.parts[i]) {
			scale = max(scale, s.parts[i])
		}
	}
	if half := 0.5; N(half) != 0 {
		s.slack += t.tolerance * scale
	}
	if scale > 1<<48 { // our own sums begin to round
		s.slack += scale * 0x1p-48
	}
	return s
}

func (s split) answered() bool {
	return s.err == nil && len(s.parts) == len(s.Queues) && len(s.parts) > 0 &&
		!slices.ContainsFunc(s.parts, func(part float64) bool { return !finite(part) })
}

func (s split) guaranteesFit() bool {
	left := s.Capacity
	for _, q := range s.Queues {
		if left -= q.Guarantee; left < 0 {
			return false
		}
	}
	return true
}

func (s split) possible() bool {
	return s.guaranteesFit() && !slices.ContainsFunc(s.Queues, func(q Queue) bool { return q.Guarantee > q.Limit })
}

// excess is by how much the parts exceed the capacity, and margin how much of that is allowed.
func (s split) excess() (excess, margin float64) {
	for _, part := range s.parts {
		excess += part
	}
	return excess - float64(s.Capacity), s.slack * float64(len(s.parts))
}

// wantsMore reports whether queue i has weight, and is below its demand and its limit.
func (s split) wantsMore(i int) bool {
	q := s.Queues[i]
	return q.Weight > 0 && s.parts[i] < float64(min(q.Demand, q.Limit))-s.slack
}

// gets begins a sentence about queue i.
func (s split) gets(i int) string { return s.Queues[i].Name + " gets " + amountText(s.parts[i]) }

func amountText(x float64) string {
	if x == math.Trunc(x) {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return brief(x)
}

func (s split) withinCapacity() error {
	if excess, margin := s.excess(); s.guaranteesFit() && excess > margin {
		return fmt.Errorf("the parts exceed the capacity of %d by %s", s.Capacity, amountText(excess))
	}
	return exercisedIf(s.guaranteesFit())
}

func (s split) withinBounds() error {
	switch {
	case crashed(s.err) && !s.possible():
		return fmt.Errorf("the bounds cannot all be met, which calls for an answer or an error, but: %w", s.err)
	case s.err != nil:
		return ErrNotExercised
	case len(s.parts) != len(s.Queues):
		return fmt.Errorf("there are %d parts for %d queues", len(s.parts), len(s.Queues))
	}
	possible := s.possible()
	return judgeEach(len(s.parts), func(i int) error {
		switch q, part := s.Queues[i], s.parts[i]; {
		case !finite(part) || part < -s.slack:
			return errors.New(s.gets(i))
		case part > float64(max(q.Limit, q.Guarantee))+s.slack:
			return fmt.Errorf("%s, over its limit of %d%s", s.gets(i), q.Limit, shapeHint(q.Limit < s.Capacity, "limits", "NoLimits"))
		case possible && part < float64(min(q.Guarantee, q.Demand))-s.slack:
			return fmt.Errorf("%s, though it wants %d and is guaranteed %d%s", s.gets(i), q.Demand, q.Guarantee, shapeHint(true, "guarantees", "NoGuarantees"))
		}
		return nil
	})
}

func shapeHint(applies bool, feature, field string) string {
	if !applies {
		return ""
	}
	return fmt.Sprintf(". If the function knows no %s, set Shape.%s", feature, field)
}

func (s split) withinDemand() error {
	return judgeEach(len(s.parts), func(i int) error {
		if q := s.Queues[i]; s.parts[i] > float64(max(q.Demand, q.Guarantee))+s.slack {
			return fmt.Errorf("%s, but wants only %d%s", s.gets(i), q.Demand, shapeHint(q.Demand < s.Capacity, "demands", "NoDemands"))
		}
		return nil
	})
}

func (s split) noWaste() error {
	excess, margin := s.excess()
	return judgeEach(len(s.parts), func(i int) error {
		if !s.wantsMore(i) || !s.possible() {
			return ErrNotExercised
		}
		if -excess > margin {
			return fmt.Errorf("%s is left over, while %s and wants more", amountText(-excess), s.gets(i))
		}
		return nil
	})
}

// fair accepts both readings of a guarantee: as a floor under a queue's weighted
// part, and as a base to which that part is added.
func (s split) fair() error {
	if !s.possible() {
		return ErrNotExercised
	}
	n := len(s.parts)
	// Whole parts may be rounded once in each round, and a round settles at least one queue.
	rounding := s.slack
	if !slices.ContainsFunc(s.parts, func(part float64) bool { return part != math.Trunc(part) }) {
		rounding += float64(n)
	}
	return judgeEach(n*n, func(pair int) error {
		i, j := pair/n, pair%n
		if i == j || !s.wantsMore(i) {
			return ErrNotExercised
		}
		poor, rich := s.Queues[i], s.Queues[j]
		ahead := func(poorBase, richBase int64) bool {
			return (s.parts[j]-float64(richBase)-rounding)*float64(poor.Weight) > (s.parts[i]-float64(poorBase)+rounding)*float64(rich.Weight)
		}
		if s.parts[j] > float64(rich.Guarantee)+rounding && ahead(0, 0) && ahead(poor.Guarantee, rich.Guarantee) {
			return fmt.Errorf("%s with weight %d, while %s with weight %d and wants more", s.gets(j), rich.Weight, s.gets(i), poor.Weight)
		}
		return nil
	})
}

func (s split) equal() error {
	n := len(s.parts)
	return judgeEach(n*n, func(pair int) error {
		i, j := pair/n, pair%n
		twin := s.Queues[j]
		if twin.Name = s.Queues[i].Name; i == j || twin != s.Queues[i] || !s.possible() {
			return ErrNotExercised
		}
		if s.parts[i] > s.parts[j]+1+s.slack {
			return fmt.Errorf("%s, but %s", s.gets(i), s.gets(j))
		}
		return nil
	})
}
