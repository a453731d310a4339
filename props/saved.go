package props

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/engine/stream"
)

// savedCases reads the saved failures, and warns of those that have changed meaning.
func (r *run) savedCases() (cases []engine.Case, warnings []string, err error) {
	failures, err := engine.Load(r.dir)
	for _, saved := range failures {
		if input, _ := r.describe(saved.Case()); !slices.Equal(strings.Split(input, "\n"), saved.Input) {
			warnings = append(warnings, fmt.Sprintf("%s no longer gives the input that it was saved with, because the generator or the types have changed. "+
				"Keep that input as an ordinary test, and delete the file. It was:\n    %s", saved.File, strings.Join(saved.Input, "\n    ")))
		}
		cases = append(cases, saved.Case())
	}
	return cases, warnings, err
}

// save writes the failures that are new and not waived.
func (r *run) save(result Result) (warnings []string) {
	for _, v := range result.Verdicts {
		if f := v.Failure; v.Status == Broken && r.dir != "" && f.File == "" {
			saved := engine.Saved{Suite: r.plan.name, Law: string(v.Law), Input: strings.Split(f.Input, "\n"), Choices: stream.Encode(f.choices)}
			if file, err := saved.Write(r.dir); err != nil {
				warnings = append(warnings, fmt.Sprintf("the failure of %s was not saved: %v", v.Law, err))
			} else {
				f.File = file
			}
		}
	}
	return warnings
}
