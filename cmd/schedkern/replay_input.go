package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/hwprofile"
)

// study reads the flags and the files. The note says what is synthetic.
func (f *replayFlags) study() (s replay.Study, note string, err error) {
	s = replay.Study{Audit: f.audit, Workers: f.workers}
	var policyErr, seedErr, loadErr error
	s.Policies, policyErr = parsePolicies(f.policies)
	s.Seeds, seedErr = parseSeeds(f.seeds)
	s.Load, loadErr = parseLoad(f.load)
	if err = cmp.Or(policyErr, seedErr, loadErr); err != nil {
		return s, "", err
	}
	if s.Nodes, err = f.readNodes(); err != nil {
		return s, "", err
	}
	if f.nodes == "" {
		note = "The cluster is synthetic. "
	}
	if len(f.pods) == 0 {
		note += "The pods are synthetic. "
		s.Workloads = []replay.Workload{{Name: "synthetic", Pods: trace.SyntheticPods()}}
	}
	for _, file := range f.pods {
		pods, err := readList(file, trace.ReadPods)
		if err != nil {
			return s, "", err
		}
		name := filepath.Base(file)
		if extension := filepath.Ext(name); strings.EqualFold(extension, ".csv") {
			name = strings.TrimSuffix(name, extension)
		}
		s.Workloads = append(s.Workloads, replay.Workload{Name: name, Pods: pods})
	}
	return s, note, nil
}

func (f *replayFlags) readNodes() ([]trace.Node, error) {
	isJSON := strings.EqualFold(filepath.Ext(f.nodes), ".json")
	switch {
	case f.nodeCount == 0 && f.nodes == "":
		return trace.SyntheticNodes(), nil
	case f.nodeCount == 0 && !isJSON:
		return readList(f.nodes, trace.ReadNodes)
	case f.nodeCount == 0 || f.nodes == "":
		return nil, errors.New("a hardware profile and --node-count go together, as in --nodes profile.json --node-count 500")
	}
	profile, err := hwprofile.ReadFile(f.nodes)
	if err != nil {
		return nil, err
	}
	nodes, err := replay.NodesLike(profile, f.nodeCount)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.nodes, err)
	}
	return nodes, nil
}

func readList[T any](file string, read func(string, io.Reader) ([]T, error)) ([]T, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	return read(file, f)
}

// parsePolicies takes "06-FGD", "fgd" or "06".
func parsePolicies(list string) ([]replay.Policy, error) {
	all := replay.PaperPolicies()
	if list == "all" {
		return all, nil
	}
	var policies []replay.Policy
	for word := range strings.SplitSeq(list, ",") {
		word = strings.TrimSpace(word)
		i := slices.IndexFunc(all, func(p replay.Policy) bool {
			number, name, _ := strings.Cut(p.Name(), "-")
			return word == number || strings.EqualFold(word, name) || strings.EqualFold(word, p.Name())
		})
		if i < 0 {
			return nil, fmt.Errorf("--policy: unknown policy %q; use random, dotprod, gpuclustering, gpupacking, bestfit, fgd or all", word)
		}
		policies = append(policies, all[i])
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
