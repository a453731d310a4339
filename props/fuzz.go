package props

import (
	"bytes"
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
		corpus = append(corpus, fuzzData(failure.Choices, failure.Version == 1))
	}
	for c := range r.generated(generated) {
		if t, err := r.drawOnly(c); err != nil {
			return nil, r.adapterError(t.Trial, err)
		}
		corpus = append(corpus, fuzzData(stream.Encode(c.Stream.Choices()), false))
	}
	return corpus, nil
}

// versionMark begins the fuzzer's bytes. The fuzzer saves bytes and no version,
// so those without the mark are read as generators read them in version 1.
const versionMark = "v2:"

func fuzzData(choices []byte, version1 bool) []byte {
	if version1 {
		return choices
	}
	return append([]byte(versionMark), choices...)
}

func fuzzStream(data []byte) *stream.Stream {
	if choices, marked := bytes.CutPrefix(data, []byte(versionMark)); marked {
		return stream.Replay(stream.Decode(choices))
	}
	return stream.ReplayV1(stream.Decode(data))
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
	for _, w := range s.waivers {
		r.kinds[w.law] = append(r.kinds[w.law], kind{waiver: w}) // as if it had been reported
	}
	ctx, cancel := context.WithTimeout(ctx, fuzzShrinkTime)
	defer cancel()
	result := r.conclude(r.try(ctx, engine.One(fuzzStream(data))))
	if errors.Is(result.Err, context.DeadlineExceeded) {
		result.Err = nil
	}
	result.Verdicts = slices.DeleteFunc(result.Verdicts, func(v Verdict) bool { return v.Status != Broken })
	return result
}
