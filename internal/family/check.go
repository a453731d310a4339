package family

import (
	"fmt"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/kernels/isa"
)

// A Check covers calls of the fast version that have no cases of their own, such
// as a batch form of the kernel. Unlike a [Law], it says nothing of other programs.
type Check[In, Out any] struct {
	Of string // the calls

	// Run says what is wrong with them on one path, or returns [ErrSkip]. The
	// trial's answer, which may be a refusal, is known to be right.
	Run func(*Trial[In, Out], isa.Set) error
}

// check returns the first fault that the kernel's checks find in impl, if that
// is a path of the fast version.
func (d *Def[In, Out]) check(t *Trial[In, Out], impl Impl) error {
	if impl.IsForeign() || impl.reference || outside(t.Refusal) {
		return nil
	}
	for _, c := range d.Checks {
		if err := t.run(func() error { return c.Run(t, impl.set) }); engine.Broken(err) {
			return fmt.Errorf("%s: %w", c.Of, err)
		}
	}
	return nil
}
