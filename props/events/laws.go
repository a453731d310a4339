package events

import (
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props"
)

type trial = props.Trial[History, Outcome]

func (e Event) summary() string { return string(e.Kind) + " " + e.Object.identity().name }

// afterEach plays ever more of the history, each time on a new state. vary says
// what is sent for each event, and how says that in words.
func afterEach(t *trial, how string, vary func(Event) []Event, check func(Outcome) error) error {
	var sent History
	for i, e := range t.In {
		sent = append(sent, vary(e)...)
		out, err := t.Ask(sent)
		if err != nil {
			return err
		}
		if err := check(out); err != nil {
			return fmt.Errorf("%safter input[%d], %s:\n%w", how, i, e.summary(), err)
		}
	}
	return nil
}

func asItIs(e Event) []Event { return []Event{e} }

func asRebuilt(t *trial) func(Outcome) error {
	return func(out Outcome) error { return t.SameState(out.Cached, out.Rebuilt) }
}

func rebuilt(t *trial) error { return afterEach(t, "", asItIs, asRebuilt(t)) }

func invariant(t *trial) error {
	return afterEach(t, "", asItIs, func(out Outcome) error { return out.Violation })
}

// beyondRebuilt keeps a claim from taking the blame for a history that fails as it is.
func beyondRebuilt(t *trial, verdict error) error {
	if verdict != nil && !errors.Is(verdict, props.ErrNotExercised) && rebuilt(t) != nil {
		return props.ErrNotExercised
	}
	return verdict
}

func repeats(t *trial) error {
	return beyondRebuilt(t, afterEach(t, "with each event sent twice, ", func(e Event) []Event { return []Event{e, e} }, asRebuilt(t)))
}

// moves turns each object that replaces another into a change of that one.
func moves(t *trial) error {
	oneUID := func(e Event) []Event {
		id := e.Object.identity()
		return []Event{{e.Kind, e.Object.with(id.name, id.version)}}
	}
	return beyondRebuilt(t, afterEach(t, "with one UID for each name, ", oneUID, asRebuilt(t)))
}

// staleTombstones has each tombstone hold its object as it was before the last update.
func staleTombstones(t *trial) error {
	exercised := false
	stale := func(e Event) []Event {
		id, previous := e.Object.identity(), t.In.previous(e.Object)
		if was := previous.identity(); e.Kind == Tombstone && was.uid == id.uid && was != id {
			e.Object, exercised = previous.with(id.uid, id.version), true
		}
		return []Event{e}
	}
	verdict := afterEach(t, "with each tombstone one update behind, ", stale, asRebuilt(t))
	if !exercised {
		return props.ErrNotExercised
	}
	return beyondRebuilt(t, verdict)
}

func late(t *trial) error {
	verdict := props.ErrNotExercised
	for i, e := range t.In[:len(t.In)-1] {
		out, err := t.Ask(append(slices.Clip(t.In), e))
		if err != nil {
			return err
		}
		if verdict = asRebuilt(t)(out); verdict != nil {
			return beyondRebuilt(t, fmt.Errorf("after input[%d], %s, comes again at the end:\n%w", i, e.summary(), verdict))
		}
	}
	return verdict
}
