package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
)

// CampaignOptions bound a campaign by Count or by Time, and say where its findings go.
type CampaignOptions struct {
	Options
	Time time.Duration

	// Of each kernel's cases, the campaign runs those whose number leaves the
	// remainder Shard when divided by Shards. A Shards of 0 means 1.
	Shard, Shards int

	// Dir gets each finding as a case file, as soon as it is shrunk. Files are
	// named by content, so folders merge by copying. Empty means no files.
	Dir string
}

func (o CampaignOptions) validate() error {
	switch {
	case (o.Count > 0) == (o.Time > 0) || o.Time < 0:
		return errors.New("a campaign needs a positive count or a positive time, and not both")
	case o.Shard < 0 || o.Shard >= o.Shards:
		return fmt.Errorf("there is no shard %d of %d: shards are numbered from 0", o.Shard, o.Shards)
	}
	return o.Options.validate()
}

// batchSize is how many cases of one kernel a worker takes at a time.
const batchSize = 100

type campaign struct {
	CampaignOptions
	kernels []family.Kernel
	start   time.Time
	quota   int // this shard's cases of each kernel

	mu     sync.Mutex
	report *Report
	found  *findings
	done   int
}

// Campaign tries generated cases on all workers, and goes on after a finding.
// Findings are shrunk, and those of one kind are reported once. A campaign bounded
// by count always reports the same ones.
//
// Findings are not errors. With an error, the end of ctx included, the report
// and the folder hold what was found until then.
func Campaign(ctx context.Context, opts CampaignOptions) (Report, error) {
	if opts.Shards == 0 {
		opts.Shards = 1
	}
	kernels, err := catalog.Kernels(opts.Kernels)
	if err = errors.Join(err, opts.validate()); err != nil {
		return Report{}, err
	}
	c := &campaign{CampaignOptions: opts, kernels: kernels, start: time.Now(), report: newReport(opts.Seed, kernels)}
	if c.found, err = newFindings(opts.Dir, opts.Seed); err != nil {
		return Report{}, err
	}
	c.quota = math.MaxInt / opts.Shards
	if opts.Count > 0 {
		c.quota = opts.Count / opts.Shards
		if opts.Shard < opts.Count%opts.Shards {
			c.quota++
		}
	}
	err = opts.spread(ctx, c.batches)
	c.report.Findings = append(c.report.Findings, c.found.distinct()...)
	if err == nil {
		err = c.report.checkedEnough(opts.Options, c.whyEmpty())
	}
	return *c.report, err
}

func (c *campaign) whyEmpty() string {
	if c.Time > 0 {
		return fmt.Sprintf("no case began within %v", c.Time)
	}
	return fmt.Sprintf("a count of %d leaves no case for shard %d/%d", c.Count, c.Shard, c.Shards)
}

// batches deals the kernels out in turn, so that all advance together.
func (c *campaign) batches(yield func(func(*worker) error) bool) {
	for first, dealt := 0, true; dealt && first < c.quota; first += batchSize {
		dealt = false
		for i := range c.kernels {
			if c.overtime() || c.declines(i) {
				continue
			}
			cases := engine.Cases{Seed: c.Seed, First: c.Shard + first*c.Shards, Stride: c.Shards, Count: min(batchSize, c.quota-first)}
			if dealt = true; !yield(func(w *worker) error { return c.run(w, i, cases) }) {
				return
			}
		}
	}
}

func (c *campaign) overtime() bool { return c.Time > 0 && time.Since(c.start) >= c.Time }

func (c *campaign) declines(kernel int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	tally := c.report.Kernels[kernel]
	return tally.Declined > 0 && tally.Generated == 0
}

// run tries one batch. Running out of time ends the batch, but not a shrinking.
func (c *campaign) run(w *worker, kernel int, cases engine.Cases) error {
	search := w.search(c.kernels[kernel])
	search.Wanted, search.Found = c.found.claim, c.found.add
	cases.Name = search.Kernel.Info().Name
	result := search.Run(w.ctx, func(yield func(engine.Case) bool) {
		for next := range cases.All() {
			if c.overtime() || !yield(next) {
				return
			}
		}
	})
	c.count(kernel, result)
	return result.Err
}

func (c *campaign) count(kernel int, batch engine.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.report.Kernels[kernel].add(batch)
	if c.done += batch.Tried; c.Time > 0 {
		c.progress(int(time.Since(c.start).Milliseconds()), int(c.Time.Milliseconds()))
	} else {
		c.progress(c.done, min(c.quota, math.MaxInt/len(c.kernels))*len(c.kernels))
	}
}
