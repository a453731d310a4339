package props

import "github.com/schedkern/schedkern/props/draw"

// NoAlloc is the suite for a hot function that must not allocate, whatever its
// input. The first call on each input is not counted, so scratch space may grow.
// A function that allocates on only some calls, or whose scratch space never
// stops growing, breaks the law too, except under the race detector.
//
// It checks [AllocNone].
type NoAlloc[In any] struct {
	// Call is called many times on the same input. Let Gen build all that it needs.
	Call func(In)

	// Gen draws an input. The default fills an In; see [draw.Fill].
	Gen func(*draw.Source) In
}

type measuring[In any] struct {
	*trial
	counter *allocCounter
	call    func(In)
	in      In
	verdict error
}

// Plan implements [Suite].
func (n NoAlloc[In]) Plan() (*Plan, error) {
	if n.Call == nil {
		return nil, missing("Call")
	}
	n.Gen = generatorOf(n.Gen)
	counter := new(allocCounter)
	gen := func(t *trial) *measuring[In] {
		in, _ := pick(t, "input", n.Gen)
		showDrawn(t, "input", in)
		return &measuring[In]{trial: t, counter: counter, call: n.Call, in: in}
	}
	p := newPlan[In, struct{}]("no-alloc", gen, newRule(AllocNone, func(m *measuring[In]) error { return m.verdict }))
	return p.timing(func(s *draw.Source) readyCall {
		in := n.Gen(s)
		return readyCall{input: in, call: func() error { n.Call(in); return nil }}
	}), nil
}

func (m *measuring[In]) trials() []any { return inputOnly(m.trial, m.in) }

func (m *measuring[In]) run() {
	once := func() {
		m.Beat()
		m.call(m.in)
	}
	if m.do(func() { m.verdict = m.counter.check(once) }) != nil {
		m.verdict = ErrNotExercised
	}
}
