package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/testbin"
	"github.com/schedkern/schedkern/bench/gate/internal/tool"
	"github.com/schedkern/schedkern/bench/gate/internal/trial"
	"github.com/schedkern/schedkern/internal/benchstats"
	"github.com/schedkern/schedkern/results"
)

// A lab runs trials and counts what comes of them.
type lab struct {
	config

	mu       sync.Mutex // guards the fields below
	progress io.Writer
	rates    rates
}

// random returns a stream of its own for each purpose, so that the workers'
// order does not matter.
func (l *lab) random(stream int) *rand.Rand { return rand.New(rand.NewPCG(l.seed, uint64(stream))) }

// A plan is one trial to come.
type plan struct {
	id         int
	change     change
	body, edit string
}

// plans gives each change every body with every edit in turn, and shuffles the
// trials, so that no kind meets a quieter machine than another.
func (l *lab) plans() []plan {
	var plans []plan
	for _, c := range changes {
		for i := range l.trials[c] {
			plans = append(plans, plan{len(plans), c, bodies[i%len(bodies)], edits[i/len(bodies)%len(edits)]})
		}
	}
	l.random(-1).Shuffle(len(plans), func(i, j int) { plans[i], plans[j] = plans[j], plans[i] })
	return plans
}

func (l *lab) runBatch(ctx context.Context, batch []plan) (err error) {
	temp, err := os.MkdirTemp("", "schedkern-calibrate-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(temp)) }()
	random := l.random(batch[0].id)
	sides, err := writeSides(temp, batch, random)
	if err != nil {
		return err
	}
	found, err := l.gate(ctx, batch, sides, random)
	if err != nil {
		return err
	}
	plain := make([]results.Row, len(batch))
	for i, got := range found {
		if plain[i], err = l.benchstat(ctx, got.Row.Name, sides); err != nil {
			return err
		}
	}
	// Only whole batches count: the first verdicts of one are its easiest.
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, p := range batch {
		l.rates.add(p.change, found[i], plain[i])
		fmt.Fprintf(l.progress, "%s (%s, %s): gate: %v; benchstat: %s\n", p.change.name, p.body, p.edit, found[i], plain[i].Verdict)
	}
	return l.rates.write(l.progress)
}

// writeSides makes the two modules of a batch.
func writeSides(temp string, batch []plan, random *rand.Rand) (sides [2]*testbin.Binary, err error) {
	var subjects [2][]subject
	for _, p := range batch {
		before, after := p.subjects(random)
		subjects[0], subjects[1] = append(subjects[0], before), append(subjects[1], after)
	}
	for i, name := range []string{"base", "work"} {
		dir := filepath.Join(temp, name)
		if err := writeModule(dir, subjects[i]); err != nil {
			return sides, err
		}
		// The gate gives both sides one seed. Two seeds are its worst case, which
		// it meets whenever a change adds or removes a function.
		sides[i] = &testbin.Binary{
			Label: name, Source: tool.Place{Dir: dir, Env: tool.TempEnv(temp)}, Dir: filepath.Join(dir, "bin"),
			Seed: random.Uint32(), Timeout: time.Minute,
		}
	}
	return sides, nil
}

// gate judges a batch as the gate does a package.
func (l *lab) gate(ctx context.Context, batch []plan, sides [2]*testbin.Binary, random *rand.Rand) ([]*trial.Result, error) {
	var benchmarks []trial.Benchmark
	for _, p := range batch {
		benchmarks = append(benchmarks, trial.Benchmark{Name: "Benchmark" + strconv.Itoa(p.id)})
	}
	return trial.Run(ctx, benchmarks, sides[0], sides[1], trial.Settings{
		Threshold: results.DefaultThreshold, Alpha: benchstats.Alpha / float64(l.among),
		Budget: l.budget, Benchtime: trial.DefaultBenchtime, Layouts: trial.DefaultLayouts, Order: random,
	})
}

// benchstat judges by the usual method: one binary a side, 10 runs of one and
// then 10 of the other, and the Mann-Whitney test at 0.05.
func (l *lab) benchstat(ctx context.Context, name string, sides [2]*testbin.Binary) (results.Row, error) {
	var runs [2]*results.Benchmark
	for i, side := range sides {
		err := side.Link(ctx, 0)
		if err == nil {
			runs[i], err = side.Run(ctx, testbin.Request{Name: name, Benchtime: l.plainTime.String(), Count: 10})
		}
		if err != nil {
			return results.Row{}, err
		}
	}
	rose := func(unit string, before, after *results.Benchmark) bool {
		a, b := before.Values(unit), after.Values(unit)
		return benchstats.Median(b) > benchstats.Median(a) && benchstats.RankTest(a, b) < 0.05
	}
	row := results.Row{Verdict: results.Same, MoreAllocs: rose(results.AllocsPerOp, runs[0], runs[1])}
	if rose(results.SecPerOp, runs[0], runs[1]) {
		row.Verdict = results.Slower
	} else if rose(results.SecPerOp, runs[1], runs[0]) {
		row.Verdict = results.Faster
	}
	return row, nil
}
