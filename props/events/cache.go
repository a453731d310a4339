// Package events holds the suite for state that is kept up to date by adds,
// updates and deletes: a scheduler's cache, a device manager, a queue's usage.
// Run a [Cache] with [props.Test].
package events

import (
	"errors"
	"fmt"
	"slices"

	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/internal/bounds"
	"github.com/schedkern/schedkern/props/internal/typical"
)

// Laws of a [Cache].
const (
	CacheRebuilt   props.Law = "cache.rebuilt"   // it equals one rebuilt from the objects that exist
	CacheInvariant props.Law = "cache.invariant" // Invariant holds after every event
	CacheRepeats   props.Law = "cache.repeats"   // claim: an event that comes twice counts once
	CacheLate      props.Law = "cache.late"      // claim: an event that is out of date changes nothing
	CacheMoves     props.Law = "cache.moves"     // claim: an update may change anything, even a pod's node
	CacheStale     props.Law = "cache.stale"     // claim: a tombstone may hold an earlier state of its object
)

// A Cache is the suite for a state S, a pointer or a map, that handles events.
//
// It is sent what a Kubernetes informer can send: resyncs, tombstones, an object
// that was deleted and made again, a pod before its node, a node deleted under
// its pods. By default it checks [CacheRebuilt] and, given Invariant,
// [CacheInvariant]. You may claim what not every cache needs: [CacheRepeats],
// [CacheLate], [CacheMoves] and [CacheStale].
//
// States are compared as by a [props.Ledger].
type Cache[S any] struct {
	// New returns an empty state.
	New func() S

	// Set the handlers of the kinds that the state follows.
	Pods   Handlers[S, Pod]
	Nodes  Handlers[S, Node]
	Groups Handlers[S, Group]

	// View, if set, returns what is compared in place of the state: a snapshot, say,
	// without generations or the order of arrival. It is called after every event.
	View func(S) any

	// Rebuild, if set, makes the state that the objects should lead to. The default
	// is a restart: New, and an Add of each node, then each group, then each pod.
	Rebuild func(Objects) S

	// Invariant, if set, checks the state against the objects that exist. It
	// finds the mistakes that a restart makes too.
	Invariant func(S, Objects) error

	NoResize  bool // a pod's requests never change
	NoReplace bool // an update never brings another UID

	Shape props.Shape // its Resources, Max, and MaxItems for the number of events
}

// Handlers take the events of one kind of object. Each call gets its own copy.
type Handlers[S, T any] struct {
	Add func(state S, object T)

	// Update may be nil, and an update then comes as a Delete and an Add.
	Update func(state S, old, object T)

	// Delete should wrap a tombstone as an informer does, in a DeletedFinalStateUnknown.
	Delete func(state S, object T, tombstone bool)
}

// An Outcome is the answer of a [Cache] to a history.
type Outcome struct {
	Cached, Rebuilt any   // the states, or their views
	Violation       error // of the Invariant, after the last event
}

// Plan implements [props.Suite].
func (c Cache[S]) Plan() (*props.Plan, error) {
	shape, err := bounds.Complete(c.Shape)
	if err = errors.Join(err, c.Pods.validate("Pods"), c.Nodes.validate("Nodes"), c.Groups.validate("Groups")); err != nil {
		return nil, err
	}
	g := generator{shape: shape, noResize: c.NoResize, noReplace: c.NoReplace}
	if c.Pods.Add != nil {
		g.kinds = append(g.kinds, generator.pod, generator.pod)
	}
	if c.Nodes.Add != nil {
		g.kinds = append(g.kinds, generator.node)
	}
	if c.Groups.Add != nil {
		g.kinds = append(g.kinds, generator.group)
	}
	switch {
	case c.New == nil:
		return nil, errors.New("the suite's New is not set")
	case len(g.kinds) == 0:
		return nil, errors.New("set the suite's Pods, Nodes or Groups")
	}
	rules := []props.Rule[History, Outcome]{
		{Law: CacheRebuilt, Says: "After every event, the state equals one rebuilt from the objects that exist.", Check: rebuilt},
		{Law: CacheRepeats, Says: "An event that comes twice counts once.", Claim: true, Check: repeats},
		{Law: CacheLate, Says: "An event that comes again after a later one changes nothing.", Claim: true, Needs: "two events", Check: late},
		{Law: CacheMoves, Says: "An update may change anything but the UID: a pod may move to another node.", Claim: true, Check: moves},
		{Law: CacheStale, Says: "A tombstone that holds an earlier state of its object still removes all of it.", Claim: true,
			Needs: "a tombstone after an update", Check: staleTombstones},
	}
	if c.NoReplace {
		rules = slices.DeleteFunc(rules, func(r props.Rule[History, Outcome]) bool { return r.Law == CacheMoves })
	}
	if c.Invariant != nil {
		rules = append(rules, props.Rule[History, Outcome]{Law: CacheInvariant, Says: "The stated invariant holds after every event.", Check: invariant})
	}
	for i := range rules {
		rules[i].Terse = true
	}
	return props.Model[History, History, Outcome]{
		Name: "cache", Gen: g.draw, Call: c.play, Rules: rules, Mutates: true,
		Timed: typical.Never[History]("it has several handlers. Time an add and its delete as a props.Ledger"),
	}.Plan()
}

func (h Handlers[S, T]) validate(field string) error {
	if (h.Add != nil || h.Update != nil || h.Delete != nil) && (h.Add == nil || h.Delete == nil) {
		return fmt.Errorf("the suite's %s needs both Add and Delete", field)
	}
	return nil
}

func (c Cache[S]) play(_, h History, _ func()) (out Outcome, _ error) { //nolint:unparam // the signature is Model.Call's
	state := c.New()
	for _, e := range h {
		switch e.Object.(type) {
		case Pod:
			c.Pods.handle(state, e, h)
		case Node:
			c.Nodes.handle(state, e, h)
		case Group:
			c.Groups.handle(state, e, h)
		}
		// Reading may fill a cache that the next event must clear.
		out.Cached = c.view(state)
	}
	out.Rebuilt = c.view(c.rebuild(h.Objects()))
	if c.Invariant != nil {
		out.Violation = c.Invariant(state, h.Objects())
	}
	return out, nil
}

func (h Handlers[S, T]) handle(state S, e Event, history History) {
	old := e.Object
	if e.Kind == Update {
		old = history.previous(old)
	}
	switch object := clone(e.Object).(T); {
	case e.Kind == Add:
		h.Add(state, object)
	case e.Kind.removes():
		h.Delete(state, object, e.Kind == Tombstone)
	case h.Update != nil:
		h.Update(state, clone(old).(T), object)
	default:
		h.Delete(state, clone(old).(T), false)
		h.Add(state, object)
	}
}

func (c Cache[S]) view(state S) any {
	if c.View != nil {
		return c.View(state)
	}
	return state
}

func (c Cache[S]) rebuild(objects Objects) S {
	if c.Rebuild != nil {
		return c.Rebuild(objects)
	}
	state := c.New()
	for _, n := range objects.Nodes {
		c.Nodes.Add(state, n)
	}
	for _, g := range objects.Groups {
		c.Groups.Add(state, g)
	}
	for _, p := range objects.Pods {
		c.Pods.Add(state, p)
	}
	return state
}
