package events

import (
	"maps"
	"slices"
)

// A Kind is the way in which an event arrives.
type Kind string

// The kinds of event. After a broken watch, an informer sends an Update with
// another UID for an object that was deleted and made again, and a Tombstone for
// one that is gone.
const (
	Add       Kind = "add"
	Update    Kind = "update"
	Resync    Kind = "resync" // an update that changes nothing
	Delete    Kind = "delete"
	Tombstone Kind = "tombstone"
)

func (k Kind) removes() bool { return k == Delete || k == Tombstone }

// An Event is one thing that a cache is told.
type Event struct {
	Kind   Kind
	Object Object // as it now is, or as it last was
}

// A History is the model of a [Cache]: events in the order of their arrival.
type History []Event

// Objects returns what exists after the events. One that repeats or comes late changes nothing.
func (h History) Objects() (objects Objects) {
	latest := map[string]Event{}
	for _, e := range h {
		id := e.Object.identity()
		if last, seen := latest[id.name]; seen {
			if known := last.Object.identity().version; id.version < known || (id.version == known && !e.Kind.removes()) {
				continue
			}
		}
		latest[id.name] = e
	}
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		if latest[name].Kind.removes() {
			continue
		}
		switch o := clone(latest[name].Object).(type) {
		case Pod:
			objects.Pods = append(objects.Pods, o)
		case Node:
			objects.Nodes = append(objects.Nodes, o)
		case Group:
			objects.Groups = append(objects.Groups, o)
		}
	}
	return objects
}

// previous returns the version before o under its name, or else o.
func (h History) previous(o Object) Object {
	id := o.identity()
	for _, e := range h {
		if earlier := e.Object.identity(); earlier.name == id.name && earlier.version == id.version-1 {
			return e.Object
		}
	}
	return o
}
