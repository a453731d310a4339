package props

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/engine"
)

const flakyNote = "\nThe same input passed when it was tried again: the function is flaky, or keeps state between calls."

// conclude turns what the engine found into a verdict on each law.
func (r *run) conclude(found engine.Result) Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	result := Result{Suite: r.plan.name, Seed: r.seed, Cases: found.Tried, Unclaimed: r.unclaimed, Err: found.Err, plan: r.plan, samples: r.samples}
	used := map[*waiver]bool{}
	for _, f := range found.Failures {
		failure := r.failure(Law(f.Law), f.Case, f.Err.Error())
		if f.Flaky {
			failure.Detail += flakyNote
		}
		if w := waiverOf(f.Fault); w != nil {
			failure.Waiver, used[w] = w.reason, true
		}
		result.failures = append(result.failures, failure)
	}
	laws := r.laws
	if found.Hung != nil {
		// A hang cannot be waived, for it leaves the other laws unchecked.
		detail := fmt.Sprintf("it did not return within %v; the input is not shrunk", r.timeout)
		result.failures = slices.Insert(result.failures, 0, r.failure(CallEnds, *found.Hung, detail))
		if !slices.Contains(laws, CallEnds) {
			laws = append(slices.Clip(laws), CallEnds)
		}
	}
	for _, law := range laws {
		v := Verdict{Law: law, Exercised: found.Exercised[string(law)]}
		result.Verdicts = append(result.Verdicts, r.verdict(v, result.Failures(law), used, found.Err == nil))
	}
	if r.presumedTie {
		result.Warnings = append(result.Warnings, presumedTieWarning)
	}
	if found.Err == nil {
		var onlyNames error
		result.NeverVaried, onlyNames = r.variety.conclude(found.Tried)
		result.Err = errors.Join(append(slices.Clip(r.unreplayed), onlyNames)...)
	}
	return result
}

func (r *run) verdict(v Verdict, failures []*Failure, used map[*waiver]bool, finished bool) Verdict {
	var reasons, stale []string
	for _, w := range r.waivers {
		if w.law == v.Law {
			if reasons = append(reasons, w.reason); !used[w] {
				stale = append(stale, w.reason)
			}
		}
	}
	if v.Waiver = strings.Join(reasons, "; "); len(failures) > 0 {
		v.Failure = failures[0]
	}
	switch {
	case v.Failure != nil && v.Failure.Waiver == "":
		v.Status = Broken
	case v.Failure != nil && (len(stale) == 0 || !finished):
		v.Status = Waived
	case !finished:
		v.Status = Unfinished
	case v.Exercised == 0:
		v.Status = Unexercised
	case len(stale) > 0:
		v.Status, v.Waiver = StaleWaiver, strings.Join(stale, "; ")
	default:
		v.Status = Held
	}
	return v
}

func (r *run) failure(law Law, c engine.Case, detail string) *Failure {
	f := &Failure{Detail: detail, Case: c.Number + 1, law: law, origin: c}
	if c.Saved != nil {
		f.File = c.Saved.File
	}
	t, err := r.drawOnly(c.Again())
	if err == nil {
		err = engine.Protect(func() error {
			t.showOnlyWhatBroke(law)
			f.Input, f.Size = t.printInputs()
			for _, printer := range r.printers {
				f.Detail += "\n\n" + printer(t.subjects) + "\n"
			}
			return nil
		})
	}
	if err != nil {
		f.Input = fmt.Sprintf("(drawing it again failed: %v)", err)
	}
	return f
}
