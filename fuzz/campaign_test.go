package fuzz_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/schedkern/schedkern/fuzz"
	"github.com/schedkern/schedkern/internal/testenv"
)

func TestShardsRunTheUnshardedCases(t *testing.T) {
	questions := func(shards int) []string {
		log := filepath.Join(t.TempDir(), "asked")
		for shard := range shards {
			opts := fuzz.Options{Kernels: "drf.share,yarn.compare", Exec: fmt.Sprintf("%s %q", server(""), log), Count: 130}
			report, err := fuzz.Campaign(t.Context(), fuzz.CampaignOptions{Options: opts, Shard: shard, Shards: shards})
			if err != nil || len(report.Findings) > 0 {
				t.Fatalf("%+v, %v", report, err)
			}
		}
		text, _ := os.ReadFile(log)
		return slices.Sorted(strings.Lines(string(text)))
	}
	if whole := questions(1); len(whole) < 250 || !slices.Equal(whole, questions(3)) {
		t.Errorf("three shards do not ask the %d questions of one", len(whole))
	}
}

func TestFindingsAreSavedOnceAndReplay(t *testing.T) {
	campaign := func(workers int) (fuzz.CampaignOptions, fuzz.Report) {
		opts := fuzz.CampaignOptions{Dir: "found"}
		opts.Options = fuzz.Options{Kernels: "drf.namespace_order", Exec: server("weight ignored"), Count: 400, Workers: workers}
		t.Chdir(t.TempDir())
		report, err := fuzz.Campaign(t.Context(), opts)
		if err != nil {
			t.Fatal(err)
		}
		return opts, report
	}
	_, alone := campaign(1)
	opts, report := campaign(3)
	if !reflect.DeepEqual(alone, report) {
		t.Errorf("one worker reports\n%+v\nand three\n%+v", alone, report)
	}
	files, _ := filepath.Glob("found/*")
	if n := len(report.Findings); n == 0 || n > 3 || n != len(files) || report.Kernels[0].Failed <= n {
		t.Fatalf("%+v gave %d findings in the files %v", report.Kernels, n, files)
	}
	for exec, failures := range map[string]int{opts.Exec: 1, server(""): 0} {
		text, _ := os.ReadFile(report.Findings[0].File)
		replayed, err := fuzz.Check(t.Context(), fuzz.Options{Exec: exec}, fuzz.File{Name: "f", Text: strings.NewReader(string(text))})
		if err != nil || len(replayed.Findings) != failures {
			t.Errorf("%s: replay gives %v, %v", exec, replayed.Findings, err)
		}
	}
}

func TestARepeatedKeyInAnAnswerIsAFinding(t *testing.T) {
	testenv.Need(t, "sh")
	const twice = `n=0; while read -r _; do n=$((n+1)); echo '{"kernel":"drf.share","id":"'$n'","out":{"share":0,"share":0}}'; done`
	opts := fuzz.CampaignOptions{Options: fuzz.Options{Kernels: "drf.share", Exec: twice, Count: 1}, Dir: t.TempDir()}
	report, err := fuzz.Campaign(t.Context(), opts)
	if err != nil || len(report.Findings) != 1 || report.Findings[0].Detail != "out.share: the key appears twice" {
		t.Fatalf("%+v, %v", report.Findings, err)
	}
	if saved, _ := os.ReadFile(report.Findings[0].File); !strings.Contains(string(saved), `"got":"{\"share\":0,\"share\":0}"`) {
		t.Errorf("saved %s", saved)
	}
}

func TestInterruptKeepsFindings(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	opts := fuzz.CampaignOptions{Time: time.Hour, Dir: t.TempDir()}
	opts.Options = fuzz.Options{Kernels: "drf.namespace_order", Exec: server("weight ignored"), Progress: func(int, int) { interrupt() }}
	report, err := fuzz.Campaign(ctx, opts)
	files, _ := os.ReadDir(opts.Dir)
	if !errors.Is(err, context.Canceled) || len(report.Findings) == 0 || len(files) != len(report.Findings) {
		t.Errorf("error %v, %d findings, files %v", err, len(report.Findings), files)
	}
}

func TestBadCampaigns(t *testing.T) {
	count := fuzz.Options{Count: 1}
	for cause, opts := range map[string]fuzz.CampaignOptions{
		"a positive count or a positive time": {},
		"and not both":                        {Options: count, Time: time.Second},
		"no shard 2 of 2":                     {Options: count, Shard: 2, Shards: 2},
		"no case for shard 1/2":               {Options: count, Shard: 1, Shards: 2},
		"the limit is 4096":                   {Options: fuzz.Options{Count: 1, Workers: 4097}},
		"not a directory":                     {Options: count, Dir: filepath.Join(os.Args[0], "found")},
	} {
		if _, err := fuzz.Campaign(t.Context(), opts); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("error %v, want %q", err, cause)
		}
	}
}

// Findings that users have stored must open in every later release.
func TestStoredFindingOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/finding-v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	report, err := fuzz.Check(t.Context(), fuzz.Options{Kernels: "drf.share"}, fuzz.File{Name: "f", Text: strings.NewReader(string(text))})
	if err != nil || len(report.Findings) > 0 || report.Kernels[0].Recorded != strings.Count(string(text), "\n") {
		t.Errorf("%+v, %v", report, err)
	}
}
