package props

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/schedkern/schedkern/props/draw"
)

// Number is the type of an amount in an answer.
type Number interface {
	~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64 | ~float32 | ~float64
}

// A Division is the suite for a function that divides one resource among
// queues: fair share, deserved quota, water filling. Its model is a [Pool]. If
// the function knows no guarantees, limits or demands, say so in the Shape.
//
// By default it checks [DivisionWithinCapacity], [DivisionBounds] and
// [DivisionWithinDemand]. You may claim [DivisionNoWaste], [DivisionFair],
// [DivisionEqual], [DivisionFewRounds] and [CallAnyOrder].
type Division[In any, N Number] struct {
	// Divide returns each queue's part, in the order of the queues. It may call
	// step on each turn of its loops; an endless loop is then found at once and
	// shrunk, with no clock.
	Divide func(in In, step func()) ([]N, error)

	// MaxSteps is the budget of steps. The default is 2,000 × (queues + 1).
	MaxSteps int

	// Slack is by how much a part may miss a law, for a function that stops at
	// a fixed epsilon. Float parts also have the tolerance, relative to the capacity.
	Slack float64

	// The inputs, as the package's documentation describes.
	Shape    Shape
	Adjust   func(*Pool)
	Build    func(Pool) In
	Gen      func(*draw.Source) In
	Describe func(In) Pool
}

// A MultiDivision is a [Division] of several resources at once. Its model is
// [Pools], and the same laws apply to each resource.
type MultiDivision[In any, N Number] struct {
	// Divide returns the parts of each resource, in the order of the queues.
	Divide func(in In, step func()) (map[string][]N, error)

	MaxSteps int // by default 2,000 × (queues + 1) for each resource
	Slack    float64

	// The inputs, as the package's documentation describes.
	Shape    Shape
	Adjust   func(*Pools)
	Build    func(Pools) In
	Gen      func(*draw.Source) In
	Describe func(In) Pools
}

// scale is what the rounding errors of float parts are relative to.
func (p Pool) scale() float64 { return max(float64(p.Capacity), 1) }

// stepBudget allows for bisecting a float64 to its last bit, a queue at a time.
func (p Pool) stepBudget() int { return 2000 * (len(p.Queues) + 1) }

// rounds is twice what water filling needs: each round but the last fills a queue.
func (p Pool) rounds() int { return 2 * (len(p.Queues) + 1) }

func (p Pools) rounds() (sum int) {
	for _, pool := range p {
		sum += pool.rounds()
	}
	return sum
}

// Plan implements [Suite].
func (d Division[In, N]) Plan() (*Plan, error) {
	if d.Divide == nil {
		return nil, missing("Divide")
	}
	f := function[Pool, In, []N]{
		source: inputs[Pool, In]{d.Shape, d.Adjust, d.Build, d.Gen, d.Describe}.from(Shape.Pool, nil),
		name:   "division", positional: true, timed: stepless[Pool](d.Divide),
		invoke: func(t *trial, p Pool, in In) ([]N, error) {
			parts, err := d.Divide(in, t.stepper(cmp.Or(d.MaxSteps, p.stepBudget())))
			return slices.Clone(parts), err
		},
		margin: func(p Pool, tolerance float64) float64 { return d.Slack + tolerance*p.scale() },
		byName: func(t *trial, p Pool, parts []N) *snapshot { return take(t, partsByName(p, parts)) },
	}
	return f.plan(divisionLaws(Pool.rounds, func(t *trial, a answer[Pool, []N], check func(split) error) error {
		return check(newSplit(t, a.model, a.out, a.err, d.Slack))
	})...)
}

// Plan implements [Suite].
func (d MultiDivision[In, N]) Plan() (*Plan, error) {
	if d.Divide == nil {
		return nil, missing("Divide")
	}
	f := function[Pools, In, map[string][]N]{
		source: inputs[Pools, In]{d.Shape, d.Adjust, d.Build, d.Gen, d.Describe}.from(Shape.Pools, nil),
		name:   "multi-division", positional: true, invoke: d.call, timed: stepless[Pools](d.Divide),
		margin: func(pools Pools, tolerance float64) (margin float64) {
			for _, pool := range pools {
				margin = max(margin, d.Slack+tolerance*pool.scale())
			}
			return margin
		},
		byName: func(t *trial, pools Pools, parts map[string][]N) *snapshot {
			named := map[string]map[string]N{}
			for resource, pool := range pools {
				named[resource] = partsByName(pool, parts[resource])
			}
			return take(t, named)
		},
	}
	return f.plan(divisionLaws(Pools.rounds, func(t *trial, a answer[Pools, map[string][]N], check func(split) error) error {
		return judgeAll(slices.Sorted(maps.Keys(a.model)), func(resource string) error {
			if err := check(newSplit(t, a.model[resource], a.out[resource], a.err, d.Slack)); err != nil {
				return fmt.Errorf("%s: %w", resource, err)
			}
			return nil
		})
	})...)
}

func (d MultiDivision[In, N]) call(t *trial, pools Pools, in In) (map[string][]N, error) {
	steps := 0
	for _, pool := range pools {
		steps += pool.stepBudget()
	}
	parts, err := d.Divide(in, t.stepper(cmp.Or(d.MaxSteps, steps)))
	kept := make(map[string][]N, len(parts))
	for resource := range parts {
		kept[resource] = slices.Clone(parts[resource])
	}
	return kept, err
}

func partsByName[N Number](p Pool, parts []N) map[string]N {
	named := map[string]N{}
	for i := range min(len(p.Queues), len(parts)) {
		named[p.Queues[i].Name] = parts[i]
	}
	return named
}

// divisionLaws makes the rules, given how to apply a check to each pool of an answer.
func divisionLaws[M, Out any](rounds func(M) int, eachPool func(*trial, answer[M, Out], func(split) error) error) []lawOf[M, Out] {
	law := func(law Law, check func(split) error) lawOf[M, Out] {
		return onCalls(law, func(t *trial, a answer[M, Out]) error {
			return eachPool(t, a, func(s split) error {
				if law != DivisionBounds && !s.answered() {
					return ErrNotExercised
				}
				return check(s)
			})
		})
	}
	return []lawOf[M, Out]{
		law(DivisionWithinCapacity, split.withinCapacity),
		law(DivisionBounds, split.withinBounds),
		law(DivisionWithinDemand, split.withinDemand),
		law(DivisionNoWaste, split.noWaste),
		law(DivisionFair, split.fair),
		law(DivisionEqual, split.equal),
		onCalls(DivisionFewRounds, func(_ *trial, a answer[M, Out]) error {
			if most := rounds(a.model); a.steps > most {
				return fmt.Errorf("it took %d rounds, where %d would do", a.steps, most)
			}
			return exercisedIf(a.steps > 0)
		}),
	}
}
