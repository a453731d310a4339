package props

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
	"github.com/schedkern/schedkern/props/internal/inspect"
)

// A Rule is a law of your own, on the calls of a function from In to Out. It is
// shrunk, saved, waived and fuzzed like any other law. Give it to [Extend], or
// list it in a [Function] or a [Model].
type Rule[In, Out any] struct {
	// Law is its name, such as "victims.spares-daemons". A law of this package
	// may be used in a suite that lacks it, and brings its Says and Claim along.
	Law Law

	Says  string // the law, in a sentence
	Needs string // the input that exercises it, for the report if none does
	Claim bool   // it is checked only if it is named in [Claim]

	// Check returns nil if the law holds, [ErrNotExercised] if the call has no
	// bearing on it, or an error that says what is wrong. It must not change
	// the input or the answer.
	Check func(*Trial[In, Out]) error

	// OnRefusal has Check also see the calls that returned an error.
	OnRefusal bool

	// Terse leaves the answer out of a failure, for one that is long and of
	// which Check's error quotes what matters.
	Terse bool
}

// A Trial is one call of the function under test, as a [Rule] sees it.
type Trial[In, Out any] struct {
	In  In // as it was before the call
	Out Out
	Err error // always nil, unless the rule has OnRefusal

	trial  *trial
	ask    func(In) (Out, error)
	seed   uint64
	source *draw.Source
}

// Ask calls the function under test on another input, to compare the answers.
// Check may return its error as it is: that wraps both [ErrNotExercised] and the
// function's own error. A panic or an endless loop counts against [CallNoPanic]
// or [CallEnds].
func (t *Trial[In, Out]) Ask(in In) (Out, error) {
	out, err := t.ask(in)
	if err != nil {
		err = fmt.Errorf("%w: %w", ErrNotExercised, err)
	}
	return out, err
}

// Draw returns a source for the rule's own choices, such as a permutation. The
// same case always gives the same ones.
func (t *Trial[In, Out]) Draw() *draw.Source {
	if t.source == nil {
		t.source = (*draw.Source)(stream.Random(t.seed, "", 0))
	}
	return t.source
}

// Tolerance returns the relative difference up to which floats count as equal.
func (t *Trial[In, Out]) Tolerance() float64 { return t.trial.tolerance }

// SameState compares two states as a [Ledger] does, under the run's [Tolerance]
// and [Ignore]. It returns nil, or an error that names the first difference.
func (t *Trial[In, Out]) SameState(got, want any) error {
	if d := t.trial.stateLikeness().Diff(inspect.Take(got), inspect.Take(want)); d != nil {
		return fmt.Errorf("state%s is %s, and should be %s", d.Path, d.A, d.B)
	}
	return nil
}

// Extend returns the suite with more laws. In and Out depend on the suite:
//
//	a suite with a model    the model or your own input, and the answer
//	Comparator[T]           [2]T, and the sign as an int
//	Choice[T]               []T, and the index
//	Copy[T]                 the original, and the copy
//	Rounds[S]               the first state, and the one at rest
//	Ledger[S, R]            the []R that is held, and the S that holds it
//	Agreement, Function     those of the function
//	NoAlloc[T], Custom[T]   T, and struct{}
func Extend[In, Out any](suite Suite, rules ...Rule[In, Out]) Suite {
	return planner(func() (*Plan, error) {
		p, err := planOf(suite)
		if err != nil {
			return nil, err
		}
		return extended(*p, rules)
	})
}

type planner func() (*Plan, error)

func (p planner) Plan() (*Plan, error) { return p() }

func extended[In, Out any](p Plan, rules []Rule[In, Out]) (*Plan, error) {
	if len(rules) == 0 {
		return &p, nil
	}
	if !slices.Contains(p.trialTypes, any((*Trial[In, Out])(nil))) {
		return nil, fmt.Errorf("this suite takes a %s, not a %s", typeNames("Rule", p.trialTypes...), typeNames("Rule", (*Trial[In, Out])(nil)))
	}
	texts, added := map[Law]lawText{}, map[Law]Rule[In, Out]{}
	maps.Copy(texts, p.texts)
	for _, r := range rules {
		if r.Law == "" || r.Check == nil || p.has(r.Law) {
			return nil, fmt.Errorf("the law %q needs a name of its own, and a check", r.Law)
		}
		known := lawTexts[r.Law]
		texts[r.Law] = lawText{claim: r.Claim || known.claim, says: cmp.Or(r.Says, known.says), needs: cmp.Or(r.Needs, known.needs)}
		p.laws, added[r.Law] = append(slices.Clip(p.laws), r.Law), r
	}
	drawCase := p.draw
	p.texts, p.draw = texts, func(t *trial) drawnCase {
		c, seed := drawCase(t), pickSeed(t)
		return drawnCase{c.testCase, func(law Law) error {
			if r, own := added[law]; own {
				return r.judge(c.trials(), seed)
			}
			return c.check(law)
		}}
	}
	return &p, nil
}

func pickSeed(t *trial) uint64 {
	seed, _ := pick(t, "seed", func(s *draw.Source) uint64 { return uint64(s.Index(math.MaxInt32)) })
	return seed
}

func (r Rule[In, Out]) judge(trials []any, seed uint64) error {
	return judgeAll(trials, func(call any) error {
		t, ok := call.(*Trial[In, Out])
		if !ok || crashed(t.Err) || (t.Err != nil && !r.OnRefusal) {
			return ErrNotExercised
		}
		t.seed = seed
		err := r.Check(t)
		switch {
		case !engine.Broken(err), r.Terse, reflect.TypeFor[Out]().Size() == 0:
			return err
		case t.Err != nil:
			return fmt.Errorf("it returned the error %q\n%w", t.Err.Error(), err)
		}
		return fmt.Errorf("answer = %s\n%w", take(t.trial, t.Out).Brief(), err)
	})
}

// typeNames writes the generic name with the type arguments of each *Trial.
func typeNames(name string, trialTypes ...any) string {
	var names []string
	for _, t := range trialTypes {
		fields := reflect.TypeOf(t).Elem()
		names = append(names, fmt.Sprintf("%s[%v, %v]", name, fields.Field(0).Type, fields.Field(1).Type))
	}
	return strings.Join(slices.Compact(names), " or ")
}

// cannotAsk is the ask of a suite that has no single call to repeat.
func cannotAsk[In, Out any](In) (none Out, _ error) {
	return none, errors.New("this suite takes no follow-up calls")
}

// inputOnly is the trials of a suite that has no answer.
func inputOnly[T any](t *trial, in T) []any {
	return []any{&Trial[T, struct{}]{In: in, trial: t, ask: cannotAsk[T, struct{}]}}
}
