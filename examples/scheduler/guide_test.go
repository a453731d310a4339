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

// shownFailure returns the guide's first block of output.
func shownFailure(t *testing.T) string {
	guide, err := os.ReadFile("../../docs/test-your-scheduler.md")
	if err != nil {
		t.Fatal(err)
	}
	block := regexp.MustCompile("(?s)```text\n(.*?)\n```").FindStringSubmatch(strings.ReplaceAll(string(guide), "\r\n", "\n"))
	if block == nil {
		t.Fatal("the guide shows no output")
	}
	return block[1]
}

// recorder keeps the failure that the guide's first test is meant to have.
type recorder struct {
	testing.TB
	output string
}

func (*recorder) Name() string { return "TestCompareJobs" }

func (r *recorder) Errorf(format string, args ...any) { r.output += fmt.Sprintf(format, args...) }

func TestGuideShowsTheRealFailure(t *testing.T) {
	shown := shownFailure(t)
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
