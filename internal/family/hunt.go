package family

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/schedkern/schedkern/internal/engine/search"
	"github.com/schedkern/schedkern/props/draw"
)

// Try draws an input and judges the implementations on it. This project's own
// are sometimes given a damaged input. A foreign one is asked only where the
// kernel is defined, and the input otherwise counts as declined.
func Try(k Kernel, s *draw.Source, j Judging) error {
	in := k.Draw(s)
	if j.Impls[0].IsForeign() {
		if !in.Defined() {
			return ErrDeclined
		}
	} else if s.Chance(0.125) {
		in = in.Damaged(s)
	}
	return in.Judge(j)
}

// A Catch is the outcome of a [Hunt].
type Catch struct {
	Tried    int
	Declined int      // of those tried
	Finding  *Finding // shrunk; nil if there was none
	Case     int      // the number of the generated case that it was shrunk from
}

// Hunt tries generated cases until one gives a finding, and shrinks that. It
// may return both a finding and the error that cut its shrinking short.
func Hunt(ctx context.Context, k Kernel, cases search.Cases, j Judging) (Catch, error) {
	cases.Name = k.Info().Name
	catch, err := hunt(ctx, k, cases, j)
	if err != nil || catch.Finding == nil || catch.Finding.Wrong {
		return catch, err
	}
	// A law caught a wrong answer to an input of its own making. An input that
	// is itself answered wrongly is easier to read, so look on for one.
	j.NoLaws = true
	plainer, err := hunt(ctx, k, cases, j)
	if plainer.Finding == nil {
		return catch, err
	}
	return plainer, err
}

func hunt(ctx context.Context, k Kernel, cases search.Cases, j Judging) (Catch, error) {
	var catch Catch
	shrinking := false
	result := search.Run(ctx, cases, func(s *draw.Source) error {
		err := Try(k, s, j)
		var finding *Finding
		found := errors.As(err, &finding)
		switch {
		case errors.Is(err, ErrDeclined):
			if !shrinking {
				catch.Declined++
			}
			return nil
		case found:
			// While it shrinks, a wrong answer must stay one.
			shrinking, j.Exercised, j.NoLaws = true, nil, j.NoLaws || finding.Wrong
		case err != nil:
			return search.Halt(err)
		}
		return err
	})
	catch.Tried = result.Tried
	if failure := result.Failure; failure != nil {
		catch.Case = failure.Case
		if !errors.As(failure.Err, &catch.Finding) {
			return catch, fmt.Errorf("generating case %d of %s with seed %d: %w", failure.Case, cases.Name, cases.Seed, failure.Err)
		}
	}
	return catch, result.Halted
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
