package props

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/internal/laws"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// Victims is the suite for a function that picks the tasks to evict from one
// node. Its model is a [Preemption]. To test the choice among nodes, see
// [Choice]; to test that preempting comes to rest, see [Rounds].
//
// By default it checks [VictimsDistinct] and [VictimsEligible], which is all that
// holds of a list of tasks that may be evicted. Of a plan to evict them you may
// claim [VictimsSufficient], [VictimsNeeded], [VictimsMinimal],
// [VictimsComplete], [VictimsLowest], [VictimsNoSwap] and [CallAnyOrder].
type Victims[In any] struct {
	// Select returns the names of the victims, in any order. If no set will do, it
	// may return none, or an error.
	Select func(In) ([]string, error)

	// Eligible says whether the preemptor may evict a task. By default it may evict any.
	Eligible func(preemptor, task Task) bool

	// The inputs, as the package's documentation describes.
	Shape    Shape
	Adjust   func(*Preemption)
	Build    func(Preemption) In
	Gen      func(*draw.Source) In
	Describe func(In) Preemption
}

// Plan implements [Suite].
func (v Victims[In]) Plan() (*Plan, error) {
	if v.Select == nil {
		return nil, missing("Select")
	}
	if v.Eligible == nil {
		v.Eligible = func(_, _ Task) bool { return true }
	}
	f := function[Preemption, In, []string]{
		source: inputs[Preemption, In]{v.Shape, v.Adjust, v.Build, v.Gen, v.Describe}.from(Shape.Preemption, nil),
		name:   "victims",
		invoke: func(_ *trial, _ Preemption, in In) ([]string, error) {
			victims, err := v.Select(in)
			return slices.Sorted(slices.Values(victims)), err
		},
		timed: func(_ Preemption, in In) func() error {
			return func() error {
				victims, err := v.Select(in)
				return typical.Busy(len(victims), err)
			}
		},
		ties:   func(_ Preemption, a, b []string) bool { return (len(a) == 0) == (len(b) == 0) },
		byName: func(t *trial, _ Preemption, victims []string) *snapshot { return take(t, victims) },
	}
	return f.plan(
		onAnswers(VictimsDistinct, victimsDistinct),
		onAnswers(VictimsEligible, v.eligible),
		onAnswers(VictimsSufficient, victimsSufficient),
		onAnswers(VictimsNeeded, victimsNeeded),
		onAnswers(VictimsMinimal, victimsMinimal),
		onCalls(VictimsComplete, v.complete),
		onAnswers(VictimsLowest, v.lowest),
		onAnswers(VictimsNoSwap, v.noSwap),
	)
}

// freeWithout is what is free once the tasks that gone picks have been evicted.
func (p Preemption) freeWithout(gone func(Task) bool) Resources {
	p.Tasks = slices.DeleteFunc(slices.Clone(p.Tasks), gone)
	return p.Free()
}

// A room is what is free for a request.
type room struct{ request, free Resources }

func (r room) Shortage() error { return fitError(r.request, r.free) }
func (r room) Fits() bool      { return surelyFits(r.request, r.free) }
func (r room) String() string  { return brief(r.free) }

func victimsDistinct(_ *trial, _ Preemption, victims []string) error {
	return cmp.Or(laws.Distinct(victims), exercisedIf(len(victims) > 0))
}

func (v Victims[In]) eligible(_ *trial, p Preemption, victims []string) error {
	return judgeAll(victims, func(name string) error {
		switch i := indexOf(p.Tasks, name); {
		case i < 0:
			return fmt.Errorf("%q is no task of the node", name)
		case !v.Eligible(p.Preemptor, p.Tasks[i]):
			return fmt.Errorf("%q is not eligible", name)
		}
		return nil
	})
}

func victimsSufficient(_ *trial, p Preemption, victims []string) error {
	if len(victims) == 0 {
		return ErrNotExercised
	}
	free := p.freeWithout(func(t Task) bool { return slices.Contains(victims, t.Name) })
	return laws.Sufficient(room{p.Preemptor.Request, free})
}

func victimsNeeded(_ *trial, p Preemption, victims []string) error {
	fits := surelyFits(p.Preemptor.Request, p.Free())
	if fits && len(victims) > 0 {
		return fmt.Errorf("the request fits already: %s is free", brief(p.Free()))
	}
	return exercisedIf(fits)
}

func victimsMinimal(_ *trial, p Preemption, victims []string) error {
	sparing := func(spared string) laws.Room {
		free := p.freeWithout(func(t Task) bool { return t.Name != spared && slices.Contains(victims, t.Name) })
		return room{p.Preemptor.Request, free}
	}
	// These are faults of two kinds, and the first must not hide the second.
	switch err := laws.Minimal(victims, sparing); {
	case err != nil && surelyFits(p.Preemptor.Request, p.Free()):
		return fmt.Errorf("nobody need be evicted, so %w", err)
	case err != nil:
		return err
	}
	return exercisedIf(len(victims) > 0)
}

func (v Victims[In]) complete(_ *trial, a answer[Preemption, []string]) error {
	p := a.model
	_, short := shortage(p.Preemptor.Request, p.Free())
	if crashed(a.err) || !short || !surelyFits(p.Preemptor.Request, p.freeWithout(func(t Task) bool { return v.Eligible(p.Preemptor, t) })) {
		return ErrNotExercised
	}
	if a.err != nil {
		return fmt.Errorf("evicting eligible tasks would make room, but it returned the error %q", a.err.Error())
	}
	if len(a.out) == 0 {
		return errors.New("evicting eligible tasks would make room, but nobody is evicted. If some tasks are not eligible, set the suite's Eligible")
	}
	return nil
}

func (v Victims[In]) lowest(_ *trial, p Preemption, victims []string) error {
	return judgeAll(p.Tasks, func(victim Task) error {
		if !slices.Contains(victims, victim.Name) {
			return ErrNotExercised
		}
		lower := func(t Task) bool { return t.Priority < victim.Priority && v.Eligible(p.Preemptor, t) }
		if surelyFits(p.Preemptor.Request, p.freeWithout(lower)) {
			return fmt.Errorf("%q has priority %d, but there is room without evicting any task that high", victim.Name, victim.Priority)
		}
		return nil
	})
}

func (v Victims[In]) noSwap(_ *trial, p Preemption, victims []string) error {
	return judgeAll(p.Tasks, func(victim Task) error {
		if !slices.Contains(victims, victim.Name) {
			return ErrNotExercised
		}
		for _, spared := range p.Tasks {
			swapped := func(t Task) bool {
				return t.Name == spared.Name || (t.Name != victim.Name && slices.Contains(victims, t.Name))
			}
			if spared.Priority < victim.Priority && !slices.Contains(victims, spared.Name) && v.Eligible(p.Preemptor, spared) &&
				surelyFits(p.Preemptor.Request, p.freeWithout(swapped)) {
				return fmt.Errorf("%q could be evicted in place of %q, which has a higher priority", spared.Name, victim.Name)
			}
		}
		return nil
	})
}
