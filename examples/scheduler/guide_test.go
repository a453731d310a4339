package scheduler

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/props"
)

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func guideBlocks(t *testing.T, language string) (blocks []string) {
	t.Helper()
	guide := read(t, "../../docs/test-your-scheduler.md")
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)\n```").FindAllStringSubmatch(guide, -1) {
		blocks = append(blocks, match[1])
	}
	if len(blocks) == 0 {
		t.Fatalf("the guide has no %s block", language)
	}
	return blocks
}

func TestGuideShowsThisCode(t *testing.T) {
	code := read(t, "scheduler.go") + read(t, "scheduler_test.go") + read(t, "first_test.go")
	for _, block := range guideBlocks(t, "go") {
		for piece := range strings.SplitSeq(block, "\n\n") {
			if !strings.Contains(code, piece) {
				t.Errorf("the guide shows code that is not here:\n%s", piece)
			}
		}
	}
}

// recorder keeps the failure that the guide's first test is meant to have.
type recorder struct {
	testing.TB
	output string
}

func (*recorder) Name() string { return "TestCompareJobs" }

func (r *recorder) Errorf(format string, args ...any) { r.output += fmt.Sprintf(format, args...) }

func TestGuideShowsTheRealFailure(t *testing.T) {
	shown := guideBlocks(t, "text")[0]
	t.Chdir(t.TempDir())
	t.Setenv("SCHEDKERN_SEED", "")
	t.Setenv("SCHEDKERN_CASES", "")
	r := &recorder{TB: t}
	props.Test(r, props.Comparator[Job]{Compare: CompareJobs})
	// Which case finds the bug is up to the generators, and is no part of the guide's point.
	luck := regexp.MustCompile(`case \d+|-[0-9a-f]{8}\.json`)
	if got := strings.TrimSpace(filepath.ToSlash(r.output)); luck.ReplaceAllString(got, "") != luck.ReplaceAllString(shown, "") {
		t.Errorf("the guide shows:\n%s\nbut the failure is:\n%s", shown, got)
	}
}
