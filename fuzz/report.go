package fuzz

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/internal/family"
)

// A Report says what was checked and what was found.
type Report struct {
	Seed     uint64    `json:"seed"`
	Kernels  []Tally   `json:"kernels"`
	Findings []Finding `json:"findings"`

	// Defects holds the finding against upstream's own answer, for each recorded
	// case in which that was wrong. They are not faults of what was tested.
	Defects []Finding `json:"defects"`
}

// A Tally counts the cases of one kernel.
type Tally struct {
	Kernel    string `json:"kernel"`
	Recorded  int    `json:"recorded"`
	Generated int    `json:"generated"`
	Declined  int    `json:"declined"` // in neither count above
	Failed    int    `json:"failed"`

	// Unanswered counts the recorded cases that held no answer, so that the reference gave it.
	Unanswered int `json:"unanswered,omitzero"`
}

func (t *Tally) add(generated engine.Result) {
	t.Generated += generated.Tried - generated.Skipped
	t.Declined += generated.Skipped
	t.Failed += generated.Failed
}

// ErrNothingChecked is wrapped by the error of a run that had no case, or whose
// program declined them all.
var ErrNothingChecked = errors.New("nothing was checked")

// ErrMostlyDeclined is wrapped by the error of a run without findings, in which some
// cases of a kernel were answered and more were declined. See [Options.AllowDeclines].
var ErrMostlyDeclined = errors.New("too little was checked")

func (t Tally) mostlyDeclined() bool {
	checked := t.Recorded + t.Generated
	return checked > 0 && t.Declined > checked
}

// checkedEnough returns an error if a pass would claim too much. whyEmpty is the
// reason if the run had no case.
func (r *Report) checkedEnough(opts Options, whyEmpty string) error {
	switch i := slices.IndexFunc(r.Kernels, Tally.mostlyDeclined); {
	case i >= 0 && len(r.Findings) == 0 && !opts.AllowDeclines:
		t := r.Kernels[i]
		return fmt.Errorf("%w: %d of the %d cases of %s were declined", ErrMostlyDeclined, t.Declined, t.Declined+t.Recorded+t.Generated, t.Kernel)
	case slices.ContainsFunc(r.Kernels, func(t Tally) bool { return t.Recorded+t.Generated > 0 }):
		return nil
	case slices.ContainsFunc(r.Kernels, func(t Tally) bool { return t.Declined > 0 }):
		return fmt.Errorf("%w: every case was declined", ErrNothingChecked)
	}
	return fmt.Errorf("%w: %s", ErrNothingChecked, whyEmpty)
}

func newReport(seed uint64, kernels []family.Kernel) *Report {
	r := &Report{Seed: seed, Findings: []Finding{}, Defects: []Finding{}}
	for _, k := range kernels {
		r.Kernels = append(r.Kernels, Tally{Kernel: k.Info().Name})
	}
	return r
}

// A Finding is a broken law and the input that shows it.
type Finding struct {
	Kernel string `json:"kernel"`
	Impl   string `json:"impl"`
	Law    string `json:"law"`
	Says   string `json:"says"`   // what the law demands
	Detail string `json:"detail"` // how this answer breaks it

	In   json.RawMessage `json:"in"`
	Got  json.RawMessage `json:"got,omitzero"`  // absent after a panic; as text if it is not strict JSON
	Want json.RawMessage `json:"want,omitzero"` // absent if the reference panicked

	// A generated input has the Number of the case that it was shrunk from. A
	// recorded one has an ID. File is where it was read from, or saved to.
	Number *int   `json:"number,omitzero"`
	ID     string `json:"id,omitzero"`
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
}

func newFinding(f *family.Finding) Finding {
	return Finding{
		Kernel: f.Kernel, Impl: f.Impl, Law: f.Law.Name, Says: f.Law.Says, Detail: f.Detail,
		In: f.In, Got: asJSON(f.Got), Want: f.Want,
	}
}

func generatedFinding(f engine.Failure) Finding {
	finding := newFinding(family.FindingOf(f.Fault))
	finding.Number = &f.Number
	return finding
}

// asJSON makes text of an answer that is not strict JSON, so that it can be saved.
func asJSON(out []byte) json.RawMessage {
	if out == nil || jsontext.Value(out).IsValid() {
		return out
	}
	text, _ := jsontext.AppendQuote(nil, out) // it replaces bad UTF-8, and says so
	return text
}

// ByLaw reports whether a law tells against the answer. Otherwise it is wrong
// only in that it is not the expected one.
func (f Finding) ByLaw() bool { return f.Law != family.LawAgrees.Name }

// String gives the law in words, and the case as a line that can be saved and replayed.
func (f Finding) String() string {
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s (%s) breaks %s: %s\n  %s\n", f.Kernel, f.Impl, f.Law, f.Says, f.Detail)
	if f.Got != nil {
		fmt.Fprintf(&text, "  got:    %s\n", f.Got)
	}
	text.WriteString("  case:   ")
	_ = corpora.Write(&text, f.Case())
	return string(bytes.TrimSpace(text.Bytes()))
}

// Case returns the input with the right answer. A generated one gets an id made
// from its content, so that equal findings of separate runs have one name.
func (f Finding) Case() corpora.Case {
	id := f.ID
	if f.Number != nil {
		id = fmt.Sprintf("%s-%.6x", f.Kernel, sha256.Sum256(f.In))
	}
	return corpora.Case{Kernel: f.Kernel, ID: id, In: f.In, Out: f.Want}
}
