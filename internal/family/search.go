package family

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/props/draw"
)

// hangTimeout is many times what a step budget lets any version take on a generated input.
const hangTimeout = 2 * time.Minute

// A Search puts the implementations of one kernel through the engine.
type Search struct {
	Kernel Kernel
	Judging

	// ReplyTimeout is how long a foreign implementation may take over one answer.
	ReplyTimeout time.Duration

	// Wanted and Found are those of an [engine.Runner]. Each failure's Err is a [*Finding].
	Wanted func(engine.Failure) bool
	Found  func(original, shrunk engine.Failure) error
}

// FindingOf returns the finding behind a fault of a [Search].
func FindingOf(f engine.Fault) (finding *Finding) {
	errors.As(f.Err, &finding)
	return finding
}

// Run judges the cases. A hang ends it with an error that gives the input.
func (s Search) Run(ctx context.Context, cases iter.Seq[engine.Case]) engine.Result {
	timeout := hangTimeout + s.ReplyTimeout
	result := engine.Runner{Try: s.try, Timeout: timeout, Wanted: s.Wanted, Found: s.Found}.Run(ctx, cases)
	if name := s.Kernel.Info().Name; result.Hung != nil {
		result.Err = fmt.Errorf("%s did not return within %v on %s", name, timeout, s.draw(result.Hung.Again().Source()).JSON())
	} else if errors.As(result.Err, new(*engine.PanicError)) {
		result.Err = fmt.Errorf("generating a case of %s, after %d others: %w", name, result.Tried, result.Err)
	}
	return result
}

// draw sometimes damages the input, unless it is for a foreign implementation.
func (s Search) draw(source *draw.Source) Input {
	in := s.Kernel.Draw(source)
	if !s.Impls[0].IsForeign() && source.Chance(0.125) {
		return in.Damaged(source)
	}
	return in
}

func (s Search) try(t *engine.Trial) error {
	in := s.draw(t.Source())
	t.Drawn()
	if s.Impls[0].IsForeign() && !in.Defined() {
		return ErrDeclined
	}
	// While it shrinks, a wrong answer must stay one.
	s.trial, s.NoLaws = t, s.NoLaws || (t.Shrinking != nil && FindingOf(*t.Shrinking).Wrong)
	err := in.Judge(s.Judging)
	if finding := (*Finding)(nil); errors.As(err, &finding) {
		t.Judge(finding.Law.Name, finding)
		return nil
	}
	return err
}

var errFound = errors.New("one finding is enough")

// First tries generated cases until one gives a finding, and shrinks that. The
// result may hold both a failure and the error that cut its shrinking short.
func (s Search) First(ctx context.Context, seed uint64, count int) engine.Result {
	s.Found = func(_, _ engine.Failure) error { return errFound }
	result := s.Run(ctx, engine.Cases{Seed: seed, Name: s.Kernel.Info().Name, Count: count}.All())
	if errors.Is(result.Err, errFound) {
		result.Err = ctx.Err()
	}
	if result.Err != nil || len(result.Failures) == 0 || FindingOf(result.Failures[0].Fault).Wrong || s.NoLaws {
		return result
	}
	// A law caught a wrong answer to an input of its own making. An input that
	// is itself answered wrongly is easier to read, so look on for one.
	s.NoLaws = true
	plainer := s.First(ctx, seed, count)
	if len(plainer.Failures) == 0 {
		result.Err = plainer.Err
		return result
	}
	return plainer
}

// JudgeAnswer returns the finding against one given answer, such as upstream's
// to a recorded case. Nothing else of its author is known, so laws that need to
// ask further questions are skipped.
func JudgeAnswer(k Kernel, in Input, author string, out []byte, recorded []json.RawMessage) error {
	impl := Foreign(author, func(kernel string, asked []byte) ([]byte, error) {
		if kernel == k.Info().Name && bytes.Equal(asked, in.JSON()) {
			return out, nil
		}
		return []byte(Unsupported), nil
	})
	return in.Judge(Judging{Impls: []Impl{impl}, Recorded: recorded})
}
