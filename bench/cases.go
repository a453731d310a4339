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
)

// Cases returns the suite that times one call on each of the given cases, as
// [corpora.Read] yields them. A pattern that is not empty keeps only those whose
// id or kernel one of its comma-separated globs matches.
//
// A case's id becomes its workload's name. A case that its kernel refuses is
// not timed, but listed in the result.
func Cases(lines iter.Seq2[corpora.Line, error], pattern string) (*Suite, error) {
	wanted, err := catalog.ParsePattern(pattern)
	if err != nil {
		return nil, err
	}
	s := new(Suite)
	taken := make(map[string]int)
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
		name := uniqueName(cmp.Or(line.ID, line.Kernel), taken)
		if wanted.Match(line.ID, "") || wanted.Match(line.Kernel, "") {
			s.jobs = append(s.jobs, job{len(implsOf(kernel.Info().Vector)), func(r *runner) error { return r.timeCase(name, line) }})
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

func (r *runner) timeCase(name string, line corpora.Line) error {
	kernel, in, err := catalog.Parse(line)
	if err != nil {
		return err
	}
	vector := kernel.Info().Vector
	err = in.Judge(family.Judging{Impls: family.FastImpls(vector), Recorded: line.Answers(), NoLaws: true})
	if errors.As(err, new(*family.Finding)) {
		return line.Wrap(fmt.Errorf("%w: %w", ErrWrong, err))
	} else if err != nil {
		return line.Wrap(err)
	}
	if _, refusal := in.Eval(family.Fast); refusal != nil {
		r.result.Refused = append(r.result.Refused, line.Wrap(refusal).Error())
		return nil
	}
	return r.timeWorkload(family.Workload{Name: name, Vector: vector, Setup: in.Op}, nil)
}
