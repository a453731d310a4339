package main

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/schedkern/schedkern/results"
)

func TestEverySubjectRuns(t *testing.T) {
	l := &lab{config: config{trials: map[change]int{harmless: len(bodies) * len(edits), allocation: 1}}}
	sides, err := writeSides(t.TempDir(), l.plans(), l.random(0))
	if err != nil {
		t.Fatal(err)
	}
	for _, side := range sides {
		if found, err := side.Discover(t.Context(), "."); err != nil || len(found) != len(l.plans()) {
			t.Errorf("found %d benchmarks, %v", len(found), err)
		}
	}
}

func TestBothMethodsCatchAnAllocation(t *testing.T) {
	c := config{trials: map[change]int{allocation: 1}, batch: 1, among: 1, workers: 1, budget: time.Millisecond, plainTime: time.Millisecond}
	var out strings.Builder
	if err := calibrate(t.Context(), c, &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`new allocation \| 1 \| 1 \| 0 \| 0 \| [\d.]+ \| 1 \|`).MatchString(out.String()) {
		t.Error(out.String())
	}
}

func TestOnlyTheRightAlarmCounts(t *testing.T) {
	slower, allocates := results.Row{Verdict: results.Slower}, results.Row{Verdict: results.Same, MoreAllocs: true}
	for c, want := range map[change][2]int{harmless: {1, 1}, slower10: {1, 0}, allocation: {0, 1}} {
		var bySlower, byAllocs count
		bySlower.add(c, slower)
		byAllocs.add(c, allocates)
		if got := [2]int{bySlower.alarms, byAllocs.alarms}; got != want {
			t.Errorf("%s: alarms %v, want %v", c.name, got, want)
		}
	}
}

func TestTargets(t *testing.T) {
	for c, alarms := range map[change]struct{ meets, misses int }{harmless: {1, 2}, slower10: {270, 269}, slower5: {270, 269}, allocation: {300, 299}} {
		check := func(n int) error { return rates{c: {trials: 300, gate: count{alarms: n}}}.check() }
		if check(alarms.meets) != nil || !errors.Is(check(alarms.misses), errMissed) {
			t.Errorf("%s: %v and %v", c.name, check(alarms.meets), check(alarms.misses))
		}
	}
	for inconclusive, meets := range map[int]bool{44: true, 45: false} {
		if err := (rates{harmless: {trials: 300, gate: count{inconclusive: inconclusive}}}).check(); (err == nil) != meets {
			t.Errorf("%d of 300 inconclusive: %v", inconclusive, err)
		}
	}
}
