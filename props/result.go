package props

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/engine"
)

// A Result is what a run of a suite found.
type Result struct {
	Suite     string // its kind, such as "victims"
	Seed      uint64
	Cases     int       // generated cases that were run
	Verdicts  []Verdict // one for each law that was checked
	Unclaimed []Law     // claims that the suite could also check
	Warnings  []string  // doubts that do not fail the run
	Err       error     // why the run could not start or finish, or checked too little

	// NeverVaried lists the fields of your types that were the same in every
	// generated case. If only names did vary, the run fails with an Err.
	NeverVaried []string

	plan     *Plan
	failures []*Failure
	samples  []string
}

// A Verdict is what a run found of one law.
type Verdict struct {
	Law       Law
	Status    Status
	Exercised int      // cases that put the law to the test
	Waiver    string   // the reason given to [Waive]
	Failure   *Failure // set if Status is Broken or Waived; see also [Result.Failures]
}

// A Status sums up a verdict. Only Held and Waived pass.
type Status string

// The statuses of a verdict.
const (
	Held        Status = "held"
	Broken      Status = "broken"
	Waived      Status = "waived"       // broken, as its waiver expects
	StaleWaiver Status = "stale waiver" // waived, but it held
	Unexercised Status = "unexercised"  // no input put it to the test
	Unfinished  Status = "unfinished"   // the run ended early; see [Result.Err]
)

// A Failure is the simplest input found that breaks a law.
type Failure struct {
	Detail string // what went wrong
	Input  string // the input, in the types of the function under test
	Size   int    // of the input: its list items, and its numbers and flags that are not zero
	Case   int    // how many cases it took to find; 0 if it was not generated
	File   string // where it is saved, if it is
	Waiver string // the reason of the waiver that accepts it, if any

	law    Law
	origin engine.Case
}

func (v Verdict) passed() bool { return v.Status == Held || v.Status == Waived }

// OK reports whether the run finished, and every law held or was broken as its waiver expects.
func (r Result) OK() bool {
	return r.Err == nil && len(r.Verdicts) > 0 && !slices.ContainsFunc(r.Verdicts, func(v Verdict) bool { return !v.passed() })
}

// Failure returns the failure of a law, or nil if it has none.
func (r Result) Failure(law Law) *Failure {
	if v := r.verdict(law); v != nil {
		return v.Failure
	}
	return nil
}

// Failures returns a law's failures, one of each kind: those whose messages say
// different things, or whose smallest inputs have no field in common. At most three
// are not waived, and those come first.
func (r Result) Failures(law Law) []*Failure {
	failures := slices.DeleteFunc(slices.Clone(r.failures), func(f *Failure) bool { return f.law != law })
	slices.SortStableFunc(failures, func(a, b *Failure) int { return cmp.Compare(min(len(a.Waiver), 1), min(len(b.Waiver), 1)) })
	return failures
}

func (r Result) verdict(law Law) *Verdict {
	if i := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.Law == law }); i >= 0 {
		return &r.Verdicts[i]
	}
	return nil
}

// String is the report: a paragraph for each problem, then a summary.
func (r Result) String() string {
	var paragraphs []string
	held := 0
	for _, v := range r.Verdicts {
		if v.Status == Held {
			held++
		} else if v.Status != Unfinished {
			paragraphs = append(paragraphs, r.explain(v)...)
		}
	}
	for _, warning := range r.Warnings {
		paragraphs = append(paragraphs, "warning: "+warning)
	}
	if len(r.NeverVaried) > 0 {
		paragraphs = append(paragraphs, neverVariedNote(r.NeverVaried))
	}
	if r.Err != nil {
		return strings.Join(append(paragraphs, "error: "+r.Err.Error()), "\n\n")
	}
	if r.Cases == 0 {
		return strings.Join(paragraphs, "\n\n")
	}
	summary := fmt.Sprintf("%s: %d of %d laws held on %d cases of seed %d", r.Suite, held, len(r.Verdicts), r.Cases, r.Seed)
	if len(r.Unclaimed) > 0 {
		summary += fmt.Sprintf("\nnot claimed, so not checked: %s", strings.Trim(fmt.Sprint(r.Unclaimed), "[]"))
	}
	return strings.Join(append(paragraphs, summary), "\n\n")
}

// explain gives the paragraphs on a law that did not simply hold.
func (r Result) explain(v Verdict) (paragraphs []string) {
	text := cmp.Or(r.plan, new(Plan)).textOf(v.Law)
	switch v.Status {
	case StaleWaiver:
		return []string{fmt.Sprintf("%s is waived (%s), but it held on %d cases%s. Remove the waiver.", v.Law, v.Waiver, v.Exercised, apartFromOthers(v))}
	case Unexercised:
		needs := cmp.Or(text.needs, "an input that it applies to")
		return []string{fmt.Sprintf("%s was never exercised. It needs %s, with no error or panic from the function. Widen the generator, or leave the law out with props.Skip.", v.Law, needs)}
	}
	failures := r.Failures(v.Law)
	if len(failures) == 0 {
		failures = []*Failure{v.Failure}
	}
	for i, f := range failures {
		switch {
		case f.Waiver != "":
			paragraphs = append(paragraphs, fmt.Sprintf("%s is broken, and waived: %s", v.Law, f.Waiver)+f.explain(r.Seed))
		case i > 0:
			paragraphs = append(paragraphs, fmt.Sprintf("%s is also broken in another way.", v.Law)+f.explain(r.Seed))
		default:
			heading := strings.TrimSpace(fmt.Sprintf("%s is broken. %s", v.Law, text.says))
			paragraphs = append(paragraphs, strings.TrimSpace(heading+f.explain(r.Seed)+"\n    "+text.hint))
		}
	}
	return paragraphs
}

func apartFromOthers(v Verdict) string {
	if v.Failure != nil {
		return ", apart from those that other waivers cover"
	}
	return ""
}

func (f *Failure) explain(seed uint64) string {
	text := "\n" + f.Input + "\n" + f.Detail
	switch {
	case f.Case > 0 && f.File != "":
		text += fmt.Sprintf("\nFound by case %d of seed %d, and saved in %s.", f.Case, seed, f.File)
	case f.Case > 0:
		text += fmt.Sprintf("\nFound by case %d of seed %d.", f.Case, seed)
	case f.File != "":
		text += fmt.Sprintf("\nReplayed from %s.", f.File)
	}
	return strings.ReplaceAll(text, "\n", "\n    ")
}
