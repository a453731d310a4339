package engine

import "errors"

// ErrSkip is the verdict of a law that has nothing to say about an input.
var ErrSkip = errors.New("the input does not exercise the law")

// Broken reports whether a verdict says that its law does not hold.
func Broken(verdict error) bool { return verdict != nil && !errors.Is(verdict, ErrSkip) }

// A Fault is a law that one case broke.
type Fault struct {
	Law string
	Err error
}

// A Trial is one run of one case. Outside a [Runner], a Trial that has only its
// Case set serves to draw or to judge that case once.
type Trial struct {
	Case

	// Shrinking is the fault that is being shrunk, or nil. The first fault that
	// such a trial reports is taken to be the same one, so it must report no other.
	Shrinking *Fault

	run       *run
	exercised []string
	faults    []Fault
}

// Drawn says that the input is complete. A hang from here on is a fault of the
// code under test, and no longer one of the generator.
func (t *Trial) Drawn() {
	if t.run != nil {
		t.run.update(func() { t.run.inFlight = &t.Case })
	}
}

// Beat says that the trial is alive, which restarts the clock that finds hangs.
func (t *Trial) Beat() {
	if t.run != nil {
		t.run.beats.Add(1)
	}
}

// Judge records a law's verdict on the case: nil if it held, [ErrSkip] if it did
// not apply, and otherwise what is wrong.
func (t *Trial) Judge(law string, verdict error) {
	if errors.Is(verdict, ErrSkip) {
		return
	}
	t.exercised = append(t.exercised, law)
	if verdict != nil {
		t.faults = append(t.faults, Fault{law, verdict})
	}
}
