package props

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An Option changes how a suite is run.
type Option func(*settings)

type settings struct {
	seed      uint64
	cases     int
	shown     int // how many generated inputs Test prints
	tolerance float64
	timeout   time.Duration
	dir       string
	ignored   []string
	sizes     []int

	claimed, only, skipped []Law
	waivers                []*waiver

	printers []func(subjects []any) string

	expected []error
	ties     any // the func(In, Out, Out) bool of [Ties]
	tiesFor  any // a nil *Trial[In, Out]

	badEnvironment error
}

const defaultCases = 2000

func newSettings(options []Option) *settings {
	s := &settings{seed: 1, cases: defaultCases, tolerance: 1e-9, timeout: 10 * time.Second}
	for _, option := range options {
		option(s)
	}
	return s
}

// Claim also checks laws that are off by default.
func Claim(laws ...Law) Option {
	return func(s *settings) { s.claimed = append(s.claimed, laws...) }
}

// Only checks these laws in place of the default ones. A panic or a hang is
// still a failure.
func Only(laws ...Law) Option {
	return func(s *settings) { s.only = append(s.only, laws...) }
}

// Skip leaves out laws that do not apply to the function. For a law that should
// hold and does not yet, use [Waive].
func Skip(laws ...Law) Option {
	return func(s *settings) { s.skipped = append(s.skipped, laws...) }
}

// Errors claims [CallExpectedErrors]: the function returns no error but those
// that wrap one of these. Otherwise any error passes as a refusal.
func Errors(expected ...error) Option {
	return func(s *settings) {
		s.claimed, s.expected = append(s.claimed, CallExpectedErrors), append(s.expected, expected...)
	}
}

// Tolerance sets the relative difference up to which floats count as equal. The
// default is 1e-9; code that uses float32 needs about 1e-6.
func Tolerance(relative float64) Option {
	return func(s *settings) { s.tolerance = relative }
}

// Ignore names fields, at any depth, that are no part of an input, answer or
// state: a cache, a generation, or what copies share on purpose. They are not
// entered, compared, printed or saved, nor listed as never having varied.
// Locks, contexts, and the usual loggers and metrics never count.
func Ignore(fields ...string) Option {
	return func(s *settings) { s.ignored = append(s.ignored, fields...) }
}

// Seed picks the generated cases. The default is 1, so that runs repeat.
func Seed(seed uint64) Option {
	return func(s *settings) { s.seed = seed }
}

// Cases sets how many cases are generated. The default is 2,000.
func Cases(n int) Option {
	return func(s *settings) { s.cases = n }
}

// Timeout sets how long one call may take before it counts as a hang. The
// default is 10 seconds. Each step that a loop reports restarts the clock.
func Timeout(d time.Duration) Option {
	return func(s *settings) { s.timeout = d }
}

// SaveIn sets the folder in which failures are saved, and from which they are
// tried first. The empty name turns both off. The default is a folder under
// testdata/schedkern for [Test], and none for [Run]. [Fuzz] only reads the
// folder, to start from the failures in it.
func SaveIn(dir string) Option {
	return func(s *settings) { s.dir = dir }
}

// fromEnvironment lets one run of go test differ without a change to the code.
func fromEnvironment(s *settings) {
	var err error
	switch seed := os.Getenv("SCHEDKERN_SEED"); seed {
	case "":
	case "random":
		s.seed = uint64(rand.Uint32())
	default:
		if s.seed, err = strconv.ParseUint(seed, 10, 64); err != nil {
			s.badEnvironment = fmt.Errorf(`SCHEDKERN_SEED is %q; want a number or "random"`, seed)
		}
	}
	for name, setting := range map[string]*int{"SCHEDKERN_CASES": &s.cases, "SCHEDKERN_SHOW": &s.shown} {
		if text := os.Getenv(name); text != "" {
			if *setting, err = strconv.Atoi(text); err != nil {
				s.badEnvironment = fmt.Errorf("%s is %q; want a number in plain digits, such as 100000", name, text)
			}
		}
	}
}

func (s *settings) validate() error {
	switch {
	case s.badEnvironment != nil:
		return s.badEnvironment
	case s.cases < 1:
		return fmt.Errorf("the number of cases is %d; want at least 1", s.cases)
	case !(s.tolerance >= 0 && s.tolerance < math.Inf(1)):
		return fmt.Errorf("the tolerance is %v; want a finite number, at least 0", s.tolerance)
	case s.timeout <= 0:
		return fmt.Errorf("the timeout is %v; want more than 0", s.timeout)
	}
	for _, w := range s.waivers {
		if strings.TrimSpace(w.reason) == "" {
			return fmt.Errorf("the waiver of %s gives no reason", w.law)
		}
	}
	return nil
}

// asksFor reports whether an option names the law as one to check.
func (s *settings) asksFor(law Law) bool {
	return slices.Contains(s.claimed, law) || slices.Contains(s.only, law) || s.isWaived(law)
}

// choose picks the laws to check, and lists the claims that were not made.
func (s *settings) choose(p *Plan) (chosen, unclaimed []Law, err error) {
	if s.ties != nil && !slices.Contains(p.trialTypes, s.tiesFor) {
		return nil, nil, fmt.Errorf("this suite takes %s, not %s", typeNames("Ties", p.trialTypes...), typeNames("Ties", s.tiesFor))
	}
	named := slices.Concat(s.claimed, s.only, s.skipped)
	for _, w := range s.waivers {
		named = append(named, w.law)
	}
	for _, law := range named {
		switch skipped := slices.Contains(s.skipped, law); {
		case !p.has(law):
			return nil, nil, fmt.Errorf("this suite has no law %q; it has %v", law, p.laws)
		case skipped && s.asksFor(law):
			return nil, nil, fmt.Errorf("%s is both asked for and skipped", law)
		case !skipped && p.lacks[law] != "":
			return nil, nil, fmt.Errorf("%s needs %s", law, p.lacks[law])
		}
	}
	for _, law := range p.laws {
		switch {
		case slices.Contains(s.skipped, law) || p.lacks[law] != "":
		case s.asksFor(law) || isGuard(law) || (len(s.only) == 0 && !p.textOf(law).claim):
			chosen = append(chosen, law)
		case p.textOf(law).claim:
			unclaimed = append(unclaimed, law)
		}
	}
	if len(chosen) == 0 {
		return nil, nil, errors.New("every law is skipped")
	}
	return chosen, unclaimed, nil
}
