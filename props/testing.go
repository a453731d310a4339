package props

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/schedkern/schedkern/internal/search"
	"github.com/schedkern/schedkern/internal/stream"
	"github.com/schedkern/schedkern/props/draw"
)

// Test runs a suite and reports its result to t. A failure is saved under
// testdata/schedkern, in a folder named after the test, where later runs try it
// first; commit the file to keep it as a regression test.
//
// Two environment variables override the options: SCHEDKERN_SEED, a number or
// "random", and SCHEDKERN_CASES.
func Test(t testing.TB, suite Suite, options ...Option) {
	t.Helper()
	// Not t.Context, which has ended by the time a cleanup function runs.
	result := Run(context.Background(), suite, slices.Concat([]Option{SaveIn(folderOf(t))}, options, []Option{fromEnvironment})...)
	switch {
	case result.OK():
		t.Logf("\n%v", result)
	case len(result.Verdicts) == 0:
		t.Errorf("%v", result)
	default:
		t.Errorf("\n%v\nreplay: %s", result, replayCommand(t.Name(), result))
	}
}

// suitesRun counts the suites of each running test, so that each has its own folder.
var suitesRun = struct {
	sync.Mutex
	count map[string]int
}{count: map[string]int{}}

func folderOf(t testing.TB) string {
	name := t.Name()
	t.Cleanup(func() {
		suitesRun.Lock()
		defer suitesRun.Unlock()
		delete(suitesRun.count, name)
	})
	suitesRun.Lock()
	defer suitesRun.Unlock()
	folder := filepath.Join("testdata", "schedkern", fileName(name))
	if suitesRun.count[name]++; suitesRun.count[name] > 1 {
		folder += fmt.Sprintf(".%d", suitesRun.count[name])
	}
	return folder
}

func replayCommand(test string, result Result) string {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	command := fmt.Sprintf("go test -run '%s'", strings.ReplaceAll(pattern, "'", `'\''`))
	if result.Cases > defaultCases {
		command = fmt.Sprintf("SCHEDKERN_CASES=%d %s", result.Cases, command)
	}
	return fmt.Sprintf("SCHEDKERN_SEED=%d %s", result.Seed, command)
}

// Fuzz makes a suite a native fuzz target: the fuzzer's bytes become the
// generator's choices. Under plain go test it runs a few generated cases.
//
// The fuzzer saves failures in its own way, under testdata/fuzz. A single input
// cannot show that a law is never exercised or a waiver is stale, so use [Test] too.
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
		corpus = append(corpus, stream.Encode(s.Choices))
		return nil
	})
	if result.Failure != nil {
		return nil, fmt.Errorf("the generator or adapter failed: %w", result.Failure.Err)
	}
	return corpus, nil
}

// fuzzOne returns a result with only the laws that the data breaks.
func fuzzOne(ctx context.Context, suite Suite, s *settings, data []byte) Result {
	r, err := newRunner(suite, s)
	if err != nil {
		return Result{Err: err}
	}
	r.result.Verdicts = slices.DeleteFunc(r.result.Verdicts, func(v Verdict) bool { return v.Waiver != "" })
	result := r.watch(ctx, func(ctx context.Context) error {
		return r.examine(ctx, search.Replay(stream.Decode(data)), origin{})
	})
	result.Verdicts = slices.DeleteFunc(result.Verdicts, func(v Verdict) bool { return v.Failure == nil })
	for i := range result.Verdicts {
		result.Verdicts[i].Status = Broken
	}
	return result
}
