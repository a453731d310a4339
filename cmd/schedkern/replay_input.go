package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
)

// A replayInput is a study and what its user should know about its input.
type replayInput struct {
	study    replay.Study
	note     string // what is synthetic
	warnings []string
}

// read reads the flags and the files.
func (f *replayFlags) read() (in replayInput, err error) {
	s := &in.study
	s.Audit, s.Workers = f.audit, f.workers
	var policyErr, seedErr, loadErr error
	s.Policies, policyErr = parsePolicies(f.policies)
	s.Seeds, seedErr = parseSeeds(f.seeds)
	s.Load, loadErr = parseLoad(f.load)
	if err = cmp.Or(policyErr, seedErr, loadErr); err != nil {
		return in, err
	}
	if err = in.readNodes(f.nodes, f.nodeCount); err != nil {
		return in, err
	}
	err = in.readPods(f.pods)
	return in, err
}

func (in *replayInput) readNodes(file string, count int) (err error) {
	isJSON := strings.EqualFold(filepath.Ext(file), ".json")
	switch {
	case count == 0 && file == "":
		in.study.Nodes, in.note = trace.SyntheticNodes(), "The cluster is synthetic. "
		return nil
	case count == 0 && !isJSON:
		return withFile(file, func(r io.Reader) (err error) {
			in.study.Nodes, err = trace.ReadNodes(file, r)
			return err
		})
	case count == 0 || file == "":
		return errors.New("a hardware profile and --node-count go together, as in --nodes profile.json --node-count 500")
	}
	var warning string
	if in.study.Nodes, warning, err = readNodesLike(file, count); warning != "" {
		in.warnings = append(in.warnings, warning)
	}
	return err
}

var timeColumn = regexp.MustCompile(`time(?:stamp|s)?(?:_|$)|(?:^|_)(?:duration|date|start|end|submit|arrival)(?:_|$)|_at$`)

func (in *replayInput) readPods(files []string) error {
	if len(files) == 0 {
		in.note += "The pods are synthetic. "
		in.study.Workloads = []replay.Workload{{Name: "synthetic", Pods: trace.SyntheticPods()}}
	}
	var times []string
	for _, file := range files {
		w := replay.Workload{Name: filepath.Base(file)}
		if extension := filepath.Ext(w.Name); strings.EqualFold(extension, ".csv") {
			w.Name = strings.TrimSuffix(w.Name, extension)
		}
		var ignored []string
		if err := withFile(file, func(r io.Reader) (err error) {
			w.Pods, ignored, err = trace.ReadPodList(file, r)
			return err
		}); err != nil {
			return err
		}
		for _, column := range ignored {
			if timeColumn.MatchString(column) && !slices.Contains(times, column) {
				times = append(times, column)
			}
		}
		in.study.Workloads = append(in.study.Workloads, w)
	}
	if times != nil {
		in.warnings = append(in.warnings, fmt.Sprintf("the time columns (%q) are ignored: pods arrive in random order, and none leaves", strings.Join(times, ", ")))
	}
	return nil
}

func withFile(name string, read func(io.Reader) error) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close() //nolint:errcheck // only read
	return read(f)
}

const policyNames = "random, dotprod, gpuclustering, gpupacking, bestfit, fgd, fgd-balance, and all for the paper's six"

// parsePolicies takes "06-FGD", "fgd" or "06". A policy that is named twice runs once.
func parsePolicies(list string) (policies []replay.Policy, err error) {
	byWord := map[string][]replay.Policy{"all": replay.PaperPolicies(), "fgd-balance": {replay.FGDBalance()}}
	for _, p := range byWord["all"] {
		number, name, _ := strings.Cut(p.Name(), "-")
		for _, word := range []string{number, name, p.Name()} {
			byWord[strings.ToLower(word)] = []replay.Policy{p}
		}
	}
	for word := range strings.SplitSeq(list, ",") {
		word = strings.TrimSpace(word)
		named := byWord[strings.ToLower(word)]
		if named == nil {
			return nil, fmt.Errorf("--policy: unknown policy %q; there are %s", word, policyNames)
		}
		for _, p := range named {
			if !slices.Contains(policies, p) {
				policies = append(policies, p)
			}
		}
	}
	return policies, nil
}

func parseSeeds(list string) (seeds []int64, err error) {
	for part := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(part), "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseInt(from, 10, 64)
		last, lastErr := strconv.ParseInt(to, 10, 64)
		if firstErr != nil || lastErr != nil || last < first {
			return nil, fmt.Errorf("--seeds: %q is neither a seed nor a rising range such as 42-51", part)
		}
		if last-first >= int64(replay.MaxExperiments-len(seeds)) {
			return nil, fmt.Errorf("--seeds: too large: more than MaxExperiments (%d)", replay.MaxExperiments)
		}
		for i := range last - first + 1 {
			seeds = append(seeds, first+i)
		}
	}
	return seeds, nil
}

func parseLoad(text string) (int, error) {
	load, err := strconv.Atoi(strings.TrimSuffix(text, "%"))
	if err != nil || load < 1 {
		return 0, fmt.Errorf("--load %s: want a whole, positive percentage, such as 130", text)
	}
	return load, nil
}
