package props

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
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
	r, err := newRun(suite, s)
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
func (r *run) corpus() (corpus [][]byte, err error) {
	const generated = 64
	saved, err := engine.Load(r.dir)
	if err != nil {
		return nil, err
	}
	for _, failure := range saved {
		corpus = append(corpus, failure.Choices)
	}
	for c := range r.generated(generated) {
		if t, err := r.drawOnly(c); err != nil {
			return nil, adapterError(t.Trial, err)
		}
		corpus = append(corpus, stream.Encode(c.Stream.Choices()))
	}
	return corpus, nil
}

// fuzzShrinkTime ends shrinking well before the fuzzer, after 10 seconds, takes
// the input for a hang and drops the report.
const fuzzShrinkTime = 3 * time.Second

// fuzzOne returns a result with only the laws that the data breaks.
func fuzzOne(ctx context.Context, suite Suite, s *settings, data []byte) Result {
	r, err := newRun(suite, s)
	if err != nil {
		return Result{Err: err}
	}
	r.laws = slices.DeleteFunc(r.laws, func(law Law) bool { return s.waived[law] != "" })
	ctx, cancel := context.WithTimeout(ctx, fuzzShrinkTime)
	defer cancel()
	result := r.conclude(r.try(ctx, engine.One(stream.Replay(stream.Decode(data)))))
	if errors.Is(result.Err, context.DeadlineExceeded) {
		result.Err = nil
	}
	result.Verdicts = slices.DeleteFunc(result.Verdicts, func(v Verdict) bool { return v.Status != Broken })
	return result
}
