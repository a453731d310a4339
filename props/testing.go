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

	"github.com/schedkern/schedkern/internal/engine"
)

// Test runs a suite and reports its result to t. A failure is saved under
// testdata/schedkern, in a folder named after the test, where later runs try it
// first; commit the file to keep it as a regression test.
//
// Two environment variables override the options: SCHEDKERN_SEED, a number or
// "random", and SCHEDKERN_CASES. SCHEDKERN_SHOW=N prints the first N generated
// inputs. Fields that never varied are printed even if the test passes.
func Test(t testing.TB, suite Suite, options ...Option) {
	t.Helper()
	// Not t.Context, which has ended by the time a cleanup function runs.
	result := Run(context.Background(), suite, slices.Concat([]Option{SaveIn(folderOf(t))}, options, []Option{fromEnvironment})...)
	for i, input := range result.samples {
		fmt.Printf("%s, case %d:\n    %s\n", t.Name(), i+1, strings.ReplaceAll(input, "\n", "\n    "))
	}
	switch {
	case result.OK():
		if len(result.NeverVaried) > 0 && !testing.Verbose() {
			// The log of a test that passes is shown only with -v.
			fmt.Printf("%s: %s\n", t.Name(), neverVariedNote(result.NeverVaried))
		}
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
	folder := filepath.Join("testdata", "schedkern", engine.FileName(name))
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
