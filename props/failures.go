package props

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/internal/engine"
)

// mostKinds bounds the failures that a law reports, waived ones aside.
func mostKinds(law Law) int {
	if law == CallConcurrent {
		return 1 // a race shows in many ways, and each is costly to confirm
	}
	return 3
}

// A kind is what failures that probably have one cause share.
type kind struct {
	waiver *waiver  // nil if it is not waived
	words  string   // of the message, without its values
	traits []string // the fields of the input that are not zero
}

// explains reports whether a failure of this kind, shrunk, may be all there is
// to another. Shrinking has left it only the fields that its cause needs, so an
// input that has none of them fails for another reason.
func (k kind) explains(other kind) bool {
	if k.waiver != nil || other.waiver != nil {
		return k.waiver == other.waiver
	}
	overlap := slices.ContainsFunc(k.traits, func(trait string) bool { return slices.Contains(other.traits, trait) })
	return k.words == other.words && (overlap || len(k.traits) == 0)
}

// A breach is a law's error, and the waiver that accepts it, if any.
type breach struct {
	error
	waiver *waiver
}

func waiverOf(f engine.Fault) *waiver { return f.Err.(breach).waiver } //nolint:errorlint // no fault is wrapped

func (r *run) unwaivedKinds(law Law) (n int) {
	for _, k := range r.kinds[law] {
		if k.waiver == nil {
			n++
		}
	}
	return n
}

// isSettled reports whether further failures of the law would go unreported.
func (r *run) isSettled(law Law) bool {
	unwaived := r.unwaivedKinds(law)
	waivers := slices.DeleteFunc(slices.Clone(r.waivers), func(w *waiver) bool { return w.law != law })
	allWaiversUsed := len(r.kinds[law])-unwaived == len(waivers)
	return allWaiversUsed && (unwaived >= mostKinds(law) || slices.ContainsFunc(waivers, func(w *waiver) bool { return w.covers == nil }))
}

// news returns a law's verdict as the engine is to hear it: a failure of a kind
// that is known already counts as a case that exercised the law, and no more.
func (r *run) news(t *trial, law Law, verdict error) (news, misuse error) {
	if !engine.Broken(verdict) {
		return verdict, nil
	}
	if len(r.kinds[law]) == 0 && !r.isNarrowed(law) {
		whole, _ := r.waiverFor(law, nil)
		return breach{verdict, whole}, nil
	}
	k, err := r.kindOf(t, law, verdict)
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(r.kinds[law], func(known kind) bool { return known.explains(k) }),
		k.waiver == nil && r.unwaivedKinds(law) >= mostKinds(law),
		t.Shrinking != nil && waiverOf(*t.Shrinking) != k.waiver:
		return nil, nil
	}
	return breach{verdict, k.waiver}, nil
}

func (r *run) remember(_, shrunk engine.Failure) error {
	law := Law(shrunk.Law)
	t, err := r.drawOnly(shrunk.Again())
	if err != nil {
		return err
	}
	k, err := r.kindOf(t, law, shrunk.Err.(breach).error) //nolint:errorlint // no fault is wrapped
	r.kinds[law] = append(r.kinds[law], k)
	return err
}

func (r *run) kindOf(t *trial, law Law, cause error) (k kind, err error) {
	if t.called && !t.keptInput {
		if t, err = r.drawOnly(t.Again()); err != nil {
			return k, err
		}
	}
	if k.waiver, err = r.waiverFor(law, t.subjects); k.waiver != nil || err != nil {
		return k, err
	}
	var names []string
	for _, input := range t.inputs {
		value := input.take()
		k.traits, names = append(k.traits, value.Traits()...), append(names, value.Strings()...)
	}
	if !slices.ContainsFunc(t.inputs, func(input shownInput) bool { return input.drawn != nil }) {
		names = append(names, take(t, t.subjects).Strings()...) // messages speak of the model
	}
	k.words = wordsOf(cause, names)
	return k, nil
}

var (
	literal   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\{.*\}|\[[^]]*\]`)
	word      = regexp.MustCompile(`[\pL_][\pL\d_/-]*`)
	valueWord = regexp.MustCompile(`^(.{1,2}|.*\d.*|nil|true|false|NaN|Inf|absent|ties|with|first|second|meanwhile)$`)
)

// wordsOf keeps of a message what does not depend on the input: the place of a
// panic, or the words of the last line that are no value and none of the names.
func wordsOf(cause error, names []string) string {
	if panicked := (*engine.PanicError)(nil); errors.As(cause, &panicked) {
		return cmp.Or(panicked.Site, "panic")
	}
	message := cause.Error()
	words := word.FindAllString(literal.ReplaceAllString(message[strings.LastIndex(message, "\n")+1:], " "), -1)
	return fmt.Sprint(slices.DeleteFunc(words, func(w string) bool {
		return valueWord.MatchString(w) || slices.ContainsFunc(names, func(name string) bool {
			return name == w || slices.Contains(strings.Split(name, "."), w)
		})
	}))
}
