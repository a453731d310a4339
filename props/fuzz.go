package props

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/schedkern/schedkern/internal/engine/search"
	"github.com/schedkern/schedkern/internal/engine/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// Fuzz makes a suite a native fuzz target: the fuzzer's bytes become the
// generator's choices. Under plain go test it runs a few generated cases.
//
// The fuzzer saves failures in its own way, under testdata/fuzz. A single input
// cannot show that a law is never exercised or a waiver is stale, so use [Test] too.
// The fuzzer ends a hang itself; the command that it then prints shows the input.
func Fuzz(f *testing.F, suite Suite, options ...Option) {
	f.Helper()
	s := newSettings(options)
	r, err := newRunner(suite, s)
	if err != nil {
		f.Fatal(err)
	}
	corpus, err := r.corpus()
	if err != nil {
		f.Fatal(err)
	}
	for _, data := range corpus {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if result := fuzzOne(t.Context(), suite, s, data); result.Err != nil || len(result.Verdicts) > 0 {
			t.Fatalf("\n%v", result)
		}
	})
}

// corpus gives the fuzzer the saved failures to start from, and some generated
// cases, which have the bias toward edges that raw bytes lack.
func (r *runner) corpus() (corpus [][]byte, err error) {
	const generated = 64
	saved, err := r.load()
	if err != nil {
		return nil, err
	}
	for _, failure := range saved {
		corpus = append(corpus, failure.Choices)
	}
	result := search.Run(context.Background(), search.Cases{Seed: r.seed, Name: r.plan.name, Count: generated}, func(s *draw.Source) error {
		r.plan.draw(new(trial), s)
		corpus = append(corpus, stream.Encode(search.Choices(s)))
		return nil
	})
	if result.Failure != nil {
		return nil, fmt.Errorf("the generator or adapter failed: %w", result.Failure.Err)
	}
	return corpus, nil
}

// fuzzShrinkTime ends shrinking well before the fuzzer, after 10 seconds, takes
// the input for a hang and drops the report.
const fuzzShrinkTime = 3 * time.Second

// fuzzOne returns a result with only the laws that the data breaks.
func fuzzOne(ctx context.Context, suite Suite, s *settings, data []byte) Result {
	r, err := newRunner(suite, s)
	if err != nil {
		return Result{Err: err}
	}
	r.result.Verdicts = slices.DeleteFunc(r.result.Verdicts, func(v Verdict) bool { return v.Waiver != "" })
	result := r.watch(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, fuzzShrinkTime)
		defer cancel()
		return r.examine(ctx, search.Replay(stream.Decode(data)), origin{})
	})
	result.Verdicts = slices.DeleteFunc(result.Verdicts, func(v Verdict) bool { return v.Failure == nil })
	for i := range result.Verdicts {
		result.Verdicts[i].Status = Broken
	}
	return result
}
