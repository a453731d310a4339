package apex

import (
	"fmt"
	"math"
	"slices"

	"github.com/schedkern/schedkern/internal/scratch"
	"github.com/schedkern/schedkern/kernels"
)

// Timeout is the number of heartbeats that a request may wait. One more, and it
// is repeated.
const Timeout = 30

// A Request is all that a resource manager must be told to start a container.
type Request struct {
	Placement
	Container int
	Need      Resources // the container's own, not its cohort's
	Priority  int
	IssuedAt  int64 // a heartbeat number
}

// A Reissue is a request that timed out and the one that takes its place.
type Reissue struct{ Withdrawn, Issued Request }

// A PendingList holds the requests that have been issued and not granted, at most
// one for each container. Heartbeat numbers lie in [0, 2³¹) and need not rise.
// Loading its placer empties it. The zero PendingList has no placer, and knows no container.
type PendingList struct {
	placer *Placer
	loads  int // of the placer, at the last Reset

	entries  []entry // in list order, with gaps where requests were granted
	gaps     int     // at most half of the entries
	position []int   // in entries, by container; or none
	oldest   int64   // no request in the list was issued before it
}

type entry struct {
	container int // none in a gap
	placement Placement
	issuedAt  int64
}

// NewPendingList returns an empty list, whose requests the placer will answer. It
// refuses a nil placer with [kernels.ErrOutOfRange].
func NewPendingList(placer *Placer) (*PendingList, error) {
	if placer == nil {
		return nil, fmt.Errorf("%w: no placer", kernels.ErrOutOfRange)
	}
	l := &PendingList{placer: placer}
	l.Reset()
	return l, nil
}

// Reset empties the list. The placer keeps its choices.
func (l *PendingList) Reset() {
	if l.placer == nil {
		l.placer = new(Placer)
	}
	n := len(l.placer.containers)
	l.entries, l.position = slices.Grow(l.entries[:0], 2*n), scratch.Resized(l.position, n)
	l.loads, l.gaps, l.oldest = l.placer.loads, 0, math.MaxInt32
	for container := range l.position {
		l.position[container] = none
	}
}

// followPlacer empties the list if its requests are of an earlier plan.
func (l *PendingList) followPlacer() {
	if l.placer == nil || l.loads != l.placer.loads {
		l.Reset()
	}
}

// Issue makes a first request for a container, as [Placer.Place] does. Unless it
// is [Unplaceable], it takes the position of the container's pending request, or
// else goes last. It refuses what Place does, and a bad time with
// [kernels.ErrOutOfRange].
func (l *PendingList) Issue(container int, now int64) (Request, error) {
	l.followPlacer()
	refused := Request{Placement: Placement{Unplaceable, none}, Container: container}
	if !inRange(now) {
		return refused, kernels.ErrOutOfRange
	}
	placement, err := l.placer.Place(container)
	if err != nil {
		return refused, err
	}
	e := entry{container, placement, now}
	if placement.Kind != Unplaceable {
		if at := l.position[container]; at != none {
			l.entries[at] = e
		} else {
			l.position[container], l.entries = len(l.entries), append(l.entries, e)
		}
		l.oldest = min(l.oldest, now)
	}
	return l.request(e), nil
}

// Grant takes a container's request, if it has one, off the list. It refuses an
// unknown index with [ErrUnknownContainer].
func (l *PendingList) Grant(container int) error {
	l.followPlacer()
	if !l.placer.has(container) {
		return ErrUnknownContainer
	}
	if at := l.position[container]; at != none {
		l.entries[at].container, l.position[container] = none, none
		if l.gaps++; 2*l.gaps > len(l.entries) {
			l.closeGaps()
		}
	}
	return nil
}

func (l *PendingList) closeGaps() {
	l.entries, l.gaps = slices.DeleteFunc(l.entries, func(e entry) bool { return e.container == none }), 0
	for at, e := range l.entries {
		l.position[e.container] = at
	}
}

// AppendReissues is a heartbeat. In list order, it repeats each request that is
// more than [Timeout] heartbeats old, without regard to the cohort's pin, and
// appends the old and the new request to dst. Where the container is now
// unplaceable the old request stays, to be tried again on the next heartbeat.
//
// It refuses a bad time with [kernels.ErrOutOfRange]. If the limit of
// [Placer.SetStepLimit] cuts it short, what it has appended stands.
func (l *PendingList) AppendReissues(dst []Reissue, now int64) ([]Reissue, error) {
	l.followPlacer()
	if !inRange(now) {
		return dst, kernels.ErrOutOfRange
	}
	if now-l.oldest <= Timeout {
		return dst, nil
	}
	oldest := now
	for at := range l.entries {
		e := &l.entries[at]
		if e.container == none {
			continue
		}
		if l.placer.outOfSteps() {
			return dst, errOutOfSteps
		}
		if l.placer.steps += stepsPerVisit; now-e.issuedAt > Timeout {
			dst = l.appendReissue(dst, e, now)
		}
		oldest = min(oldest, e.issuedAt)
	}
	l.oldest = oldest
	return dst, nil
}

func (l *PendingList) appendReissue(dst []Reissue, e *entry, now int64) []Reissue {
	if placement := l.placer.decide(&l.placer.containers[e.container], false); placement.Kind != Unplaceable {
		withdrawn := l.request(*e)
		e.placement, e.issuedAt = placement, now
		dst = append(dst, Reissue{withdrawn, l.request(*e)})
	}
	return dst
}

// AppendRequests appends the pending requests to dst, in list order.
func (l *PendingList) AppendRequests(dst []Request) []Request {
	l.followPlacer()
	for _, e := range l.entries {
		if e.container != none {
			dst = append(dst, l.request(e))
		}
	}
	return dst
}

func (l *PendingList) request(e entry) Request {
	need := l.placer.containers[e.container].need
	return Request{e.placement, e.container, Resources{int64(need.memory), int64(need.vcores)}, l.placer.priorities[e.container], e.issuedAt}
}
