package bench

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"path/filepath"
	"runtime/pprof"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
	"github.com/schedkern/schedkern/internal/files/atomicfile"
	"github.com/schedkern/schedkern/internal/present/figures"
	"github.com/schedkern/schedkern/results"
)

// Workloads returns the suite of the built-in workloads that a pattern matches.
// A pattern is a list of globs or family names with commas between them. The
// empty pattern matches all, and a part that matches nothing is an error.
func Workloads(pattern string) (*Suite, error) {
	workloads, err := catalog.Workloads(pattern)
	if err != nil {
		return nil, err
	}
	return suiteOf(workloads)
}

// WorkloadsOn is [Workloads] with the frag-node workloads as well, which run on a
// cluster of the given node. The package replay makes a node of a hardware profile.
func WorkloadsOn(node trace.Node, pattern string) (*Suite, error) {
	if err := node.Check(); err != nil {
		return nil, err
	}
	workloads, err := catalog.WorkloadsOn(node, pattern)
	if err != nil {
		return nil, err
	}
	return suiteOf(workloads)
}

func suiteOf(workloads []family.Workload) (*Suite, error) {
	s := new(Suite)
	for _, w := range workloads {
		var plain *family.Workload
		if w.HardVariantOf != "" {
			found, err := catalog.Workloads(w.HardVariantOf)
			if err != nil {
				return nil, err
			}
			plain = &found[0]
		}
		s.addFamily(w.Name)
		s.jobs = append(s.jobs, workloadJob(w, plain))
	}
	return s, nil
}

// workloadJob times w and, if w is a hard variant, its plain workload.
func workloadJob(w family.Workload, plain *family.Workload) job {
	j := job{len(w.Impls()), func(r *runner) error { return r.timeWorkload(w, plain) }}
	if plain != nil {
		j.series++
	}
	return j
}

func (r *runner) timeWorkload(w family.Workload, plain *family.Workload) error {
	var own []*series
	for _, impl := range w.Impls() {
		s, err := prepare(w.Name, w.Setup, impl)
		if err != nil {
			return err
		}
		own = append(own, s)
	}
	fast, all := own[1], own
	if plain != nil {
		// Timed again, in the variant's own rounds: the machine may have changed
		// its speed since the plain workload had its turn.
		s, err := prepare(plain.Name, plain.Setup, family.Fast)
		if err != nil {
			return err
		}
		all = append(all, s)
	}
	if err := r.interleave(w.Name, all); err != nil {
		return err
	}
	for _, s := range own {
		b := r.record(figures.WorkloadName(w.Name), s)
		if w.Node != "" {
			b.Config = maps.Clone(b.Config)
			b.Config[figures.NodeKey] = w.Node
		}
		if s == fast || figures.IsPath(s.impl) {
			addCeilings(b, s, w, r.Machine)
		}
		if s == fast && plain != nil {
			addShare(b, s, w.Elements, all[len(own)], plain.Elements)
		}
	}
	return r.profile(w.Name, fast)
}

// addCeilings records how close each sample of a batch kernel comes to what the
// machine allows. "fast" may take any path, so it is held against the best.
func addCeilings(b *results.Benchmark, s *series, w family.Workload, machine *hwprofile.Profile) {
	c := machine.Ceilings
	if c == nil || w.Cost == (family.Cost{}) {
		return
	}
	rateOf := func(rates hwprofile.Rates) (best float64) {
		for _, rate := range rates {
			if s.impl == figures.Fast || s.impl == rate.Name {
				best = max(best, rate.PerNs)
			}
		}
		return best
	}
	level := machine.CPU.Caches.Holding(hwprofile.Bytes(w.Cost.Bytes))
	for i, taken := range s.samples {
		values := b.Runs[i].Values
		share := func(unit string, work int, perNs float64) {
			if work > 0 && perNs > 0 {
				values[unit] = rounded(100 * float64(work) / perNs / taken.ns())
			}
		}
		share(figures.OfArithmetic, w.Cost.Operations, rateOf(c.Arithmetic))
		share(figures.OfDivision, w.Cost.Divisions, rateOf(c.Division))
		share(figures.OfBandwidth, w.Cost.Bytes, c.Bandwidth.Of(level.Value).Value)
		values[figures.CyclesPerElement] = rounded(taken.ns() * c.ClockGHz / float64(max(w.Elements, 1)))
		values[figures.DataBytes] = float64(w.Cost.Bytes)
	}
}

// addShare records, round by round, the share of the plain workload's speed for
// each element that its hard variant keeps.
func addShare(b *results.Benchmark, hard *series, hardElements int, plain *series, plainElements int) {
	for i := range min(len(hard.samples), len(plain.samples)) {
		hardNs := hard.samples[i].ns() / float64(max(hardElements, 1))
		plainNs := plain.samples[i].ns() / float64(max(plainElements, 1))
		b.Runs[i].Values[figures.OfPlain] = rounded(100 * plainNs / hardNs)
	}
}

// profile runs s once more under the CPU profiler, which would disturb a timed run.
func (r *runner) profile(name string, s *series) error {
	if r.ProfileDir == "" {
		return nil
	}
	var profile bytes.Buffer
	if err := pprof.StartCPUProfile(&profile); err != nil {
		return err
	}
	var err error
	for i := 0; i < 2*r.Samples && err == nil; i++ {
		if err = r.ctx.Err(); err == nil {
			_, err = s.measure(s.iterations)
		}
	}
	pprof.StopCPUProfile()
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(r.ProfileDir, fileName(name)+".pprof"), profile.Bytes())
}

// fileName returns a distinct name that any file system takes.
func fileName(name string) string {
	const longest = 120
	safe := url.QueryEscape(name)
	if len(safe) > longest {
		return fmt.Sprintf("%s-%08x", safe[:longest], crc32.ChecksumIEEE([]byte(name)))
	}
	return safe
}
