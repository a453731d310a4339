package props

// Ties says when two answers to one input are equally good, so that either may
// come on another call, in another order of listing, or beside another goroutine.
// In and Out are as for [Extend].
//
// Without it, answers must be the same, except in suites that choose nodes or
// victims. Those accept any choice that the other laws accept, unless you name
// [CallRepeatable] in [Claim].
func Ties[In, Out any](equallyGood func(in In, a, b Out) bool) Option {
	return func(s *settings) { s.ties, s.tiesFor = equallyGood, (*Trial[In, Out])(nil) }
}

// statedTies returns what [Ties] says of answers to an input, if it is for those types.
func statedTies[In, Out any](t *trial, in func() In) func(a, b Out) bool {
	if ties, ok := t.ties.(func(In, Out, Out) bool); ok {
		return func(a, b Out) bool { return ties(in(), a, b) }
	}
	return nil
}

// presumeTies lets a suite take differing answers for equally good, unless the
// user has said otherwise. The report mentions it if that ever mattered.
func (p *probe[In, Out]) presumeTies(ties func(a, b Out) bool) {
	if p.ties == nil && !p.asksFor(CallRepeatable) {
		p.ties = func(a, b Out) bool {
			tied := ties(a, b)
			p.presumedTie = p.presumedTie || tied
			return tied
		}
	}
}

const presumedTieWarning = "Some answers varied between calls, which passed as a choice among equals. " +
	"To demand one answer, claim props.CallRepeatable; to say which are equally good, use props.Ties."
