package props

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/laws"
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

// sum is that of the parts, and margin by how much it may be off.
func (s split) sum() (sum, margin float64) {
	for _, part := range s.parts {
		sum += part
	}
	return sum, s.slack * float64(len(s.parts))
}

func (s split) part(i int) laws.Part {
	q := s.Queues[i]
	return laws.Part{Queue: q.Name, Weight: q.Weight, Guarantee: q.Guarantee, Demand: q.Demand, Limit: q.Limit, Amount: s.parts[i], Slack: s.slack}
}

func (s split) withinCapacity() error {
	if !s.guaranteesFit() {
		return ErrNotExercised
	}
	sum, margin := s.sum()
	return laws.WithinCapacity(sum, s.Capacity, margin)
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
		p := s.part(i)
		if !finite(p.Amount) || p.Amount < -s.slack {
			return errors.New(p.String())
		}
		if err := laws.WithinLimit(p); err != nil {
			return fmt.Errorf("%w%s", err, shapeHint(p.Limit < s.Capacity, "limits", "NoLimits"))
		}
		if err := laws.Guaranteed(p); err != nil && possible {
			return fmt.Errorf("%w%s", err, shapeHint(true, "guarantees", "NoGuarantees"))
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
			return fmt.Errorf("%s, but wants only %d%s", s.part(i), q.Demand, shapeHint(q.Demand < s.Capacity, "demands", "NoDemands"))
		}
		return nil
	})
}

func (s split) noWaste() error {
	sum, margin := s.sum()
	return judgeEach(len(s.parts), func(i int) error {
		if !s.part(i).WantsMore() || !s.possible() {
			return ErrNotExercised
		}
		return laws.NoWaste(s.part(i), float64(s.Capacity)-sum, margin)
	})
}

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
		if i == j || !s.part(i).WantsMore() {
			return ErrNotExercised
		}
		poor, rich := s.part(i), s.part(j)
		poor.Slack, rich.Slack = rounding, rounding
		return laws.Fair(poor, rich)
	})
}

func (s split) equal() error {
	n := len(s.parts)
	return judgeEach(n*n, func(pair int) error {
		i, j := pair/n, pair%n
		other := s.Queues[j]
		if other.Name = s.Queues[i].Name; i == j || other != s.Queues[i] || !s.possible() {
			return ErrNotExercised
		}
		if s.parts[i] > s.parts[j]+1+s.slack {
			return fmt.Errorf("%s, but %s", s.part(i), s.part(j))
		}
		return nil
	})
}
