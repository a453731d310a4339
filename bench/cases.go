package bench

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"strings"
	"unicode"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
	"github.com/schedkern/schedkern/internal/files/strictjson"
)

// Cases returns the suite that times one call on each of the given cases, as
// [corpora.Read] yields them. A pattern that is not empty keeps only those whose
// id or kernel one of its comma-separated globs matches.
//
// A case's id becomes its workload's name. A case that its kernel refuses is
// not timed, but listed in the result.
//
// The cases of one file that have the same "workload" key carry a cluster, as
// kubectl schedkern export writes it. They are timed together, under that name, as
// one whole-cluster operation.
func Cases(lines iter.Seq2[corpora.Line, error], pattern string) (*Suite, error) {
	wanted, err := catalog.ParsePattern(pattern)
	if err != nil {
		return nil, err
	}
	s := new(Suite)
	taken := make(map[string]int)
	clusters := make(map[clusterKey]*[]corpora.Line)
	for line, err := range lines {
		if err != nil {
			return nil, err
		}
		// The input is parsed again in its turn. Kept now, it would slow every
		// garbage collection of the run.
		kernel, _, err := catalog.Parse(line)
		if err != nil {
			return nil, err
		}
		key, ofCluster := clusterOf(line, kernel)
		if group := clusters[key]; group != nil {
			*group = append(*group, line)
			continue
		}
		id, vector, group := line.ID, kernel.Info().Vector, []corpora.Line{line}
		if ofCluster {
			id, vector, clusters[key] = key.workload, kernel.Info().ClusterVector, &group
		}
		w := family.Workload{Name: uniqueName(cmp.Or(id, line.Kernel), taken), Vector: vector}
		if wanted.Match(id, "") || wanted.Match(line.Kernel, "") {
			s.jobs = append(s.jobs, job{len(w.Impls()), func(r *runner) error { return r.timeCases(w, group, ofCluster) }})
		}
	}
	switch {
	case len(taken) == 0:
		return nil, errors.New("no cases to time")
	case len(s.jobs) == 0:
		return nil, fmt.Errorf("no case's id or kernel matches %q", pattern)
	}
	return s, nil
}

// A clusterKey is what the cases that carry one cluster have in common.
type clusterKey struct{ file, kernel, workload string }

func clusterOf(line corpora.Line, kernel family.Kernel) (clusterKey, bool) {
	workload, _ := strictjson.Unmarshal[string]("workload", line.Extra["workload"])
	return clusterKey{line.File, line.Kernel, workload}, workload != "" && kernel.Info().CarriesCluster
}

// uniqueName turns an id into one part of a benchmark's name. What would end the
// part or the line, or steer a terminal, is percent-encoded. A repeated name
// gets "#2" and so on, which no other name holds.
func uniqueName(id string, taken map[string]int) string {
	const longest = 200
	var b strings.Builder
	for _, r := range id {
		switch {
		case b.Len() >= longest:
		case r == ' ' || r == '/' || r == '%' || r == '#' || !unicode.IsPrint(r):
			b.WriteString(url.PathEscape(string(r)))
		default:
			b.WriteRune(r)
		}
	}
	name := b.String()
	if taken[name]++; taken[name] > 1 {
		return fmt.Sprintf("%s#%d", name, taken[name])
	}
	return name
}

// timeCases judges the cases, then times the cluster that they carry or the one case.
func (r *runner) timeCases(w family.Workload, lines []corpora.Line, ofCluster bool) error {
	var kernel family.Kernel
	inputs := make([]family.Input, len(lines))
	for i, line := range lines {
		var err error
		if kernel, inputs[i], err = catalog.Parse(line); err != nil {
			return err
		}
		err = inputs[i].Judge(family.Judging{Impls: family.FastImpls(kernel.Info().Vector), Recorded: line.Answers(), NoLaws: true})
		if errors.As(err, new(*family.Finding)) {
			return line.Wrap(fmt.Errorf("%w: %w", ErrWrong, err))
		} else if err != nil {
			return line.Wrap(err)
		}
		if _, refusal := inputs[i].Eval(family.Fast); refusal != nil {
			r.result.Refused = append(r.result.Refused, line.Wrap(refusal).Error())
			return nil
		}
	}
	w.Setup, r.result.wholeAnswers = inputs[0].Op, r.result.wholeAnswers || !ofCluster
	if ofCluster {
		var err error
		if w.Setup, err = kernel.ClusterSetup(inputs); err != nil {
			return lines[0].Wrap(fmt.Errorf("workload %s: %w", w.Name, err))
		}
	}
	return r.timeWorkload(w, nil)
}
