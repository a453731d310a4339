package apex

import (
	"fmt"
	"math"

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
type PendingList struct {
	placer *Placer

	// entries is a doubly linked ring, by container. One more entry stands
	// between the last request and the first.
	entries []entry

	oldest int64 // no request in the list was issued before it
}

type entry struct {
	placement      Placement // Unplaceable if the container is not in the list
	issuedAt       int64
	previous, next int
}

// NewPendingList returns an empty list, whose requests the placer will answer. It
// refuses a nil placer with [kernels.ErrOutOfRange].
func NewPendingList(placer *Placer) (*PendingList, error) {
	if placer == nil {
		return nil, fmt.Errorf("%w: no placer", kernels.ErrOutOfRange)
	}
	l := &PendingList{placer: placer, entries: make([]entry, len(placer.containers)+1)}
	l.Reset()
	return l, nil
}

// Reset empties the list. The placer keeps its choices.
func (l *PendingList) Reset() {
	clear(l.entries)
	end := l.end()
	l.entries[end] = entry{previous: end, next: end}
	l.oldest = math.MaxInt32
}

func (l *PendingList) end() int { return len(l.entries) - 1 }

// Issue makes a first request for a container, as [Placer.Place] does. Unless it
// is [Unplaceable], it takes the position of the container's pending request, or
// else goes last. It refuses what Place does, and a bad time with
// [kernels.ErrOutOfRange].
func (l *PendingList) Issue(container int, now int64) (Request, error) {
	refused := Request{Placement: Placement{Unplaceable, none}, Container: container}
	if !inRange(now) {
		return refused, kernels.ErrOutOfRange
	}
	placement, err := l.placer.Place(container)
	if err != nil {
		return refused, err
	}
	if e := &l.entries[container]; placement.Kind != Unplaceable {
		if !e.listed() {
			e.previous, e.next = l.entries[l.end()].previous, l.end()
			l.entries[e.previous].next, l.entries[e.next].previous = container, container
		}
		e.placement, e.issuedAt, l.oldest = placement, now, min(l.oldest, now)
	}
	return l.request(container, placement, now), nil
}

// Grant takes a container's request, if it has one, off the list. It refuses an
// unknown index with [ErrUnknownContainer].
func (l *PendingList) Grant(container int) error {
	if !l.placer.has(container) {
		return ErrUnknownContainer
	}
	if e := &l.entries[container]; e.listed() {
		l.entries[e.previous].next, l.entries[e.next].previous = e.next, e.previous
		*e = entry{}
	}
	return nil
}

// AppendReissues is a heartbeat. In list order, it repeats each request that is
// more than [Timeout] heartbeats old, without regard to the cohort's pin, and
// appends the old and the new request to dst. Where the container is now
// unplaceable the old request stays, to be tried again on the next heartbeat.
//
// It refuses a bad time with [kernels.ErrOutOfRange]. If the limit of
// [Placer.SetStepLimit] cuts it short, what it has appended stands.
func (l *PendingList) AppendReissues(dst []Reissue, now int64) ([]Reissue, error) {
	if !inRange(now) {
		return dst, kernels.ErrOutOfRange
	}
	if now-l.oldest <= Timeout {
		return dst, nil
	}
	oldest := now
	for c := l.entries[l.end()].next; c != l.end(); c = l.entries[c].next {
		if l.placer.steps > l.placer.stepLimit {
			return dst, errOutOfSteps
		}
		l.placer.steps += stepsPerVisit
		if now-l.entries[c].issuedAt > Timeout {
			dst = l.appendReissue(dst, c, now)
		}
		oldest = min(oldest, l.entries[c].issuedAt)
	}
	l.oldest = oldest
	return dst, nil
}

func (l *PendingList) appendReissue(dst []Reissue, container int, now int64) []Reissue {
	e, placement := &l.entries[container], l.placer.decide(&l.placer.containers[container], false)
	if placement.Kind != Unplaceable {
		dst = append(dst, Reissue{l.request(container, e.placement, e.issuedAt), l.request(container, placement, now)})
		e.placement, e.issuedAt = placement, now
	}
	return dst
}

// AppendRequests appends the pending requests to dst, in list order.
func (l *PendingList) AppendRequests(dst []Request) []Request {
	for c := l.entries[l.end()].next; c != l.end(); c = l.entries[c].next {
		dst = append(dst, l.request(c, l.entries[c].placement, l.entries[c].issuedAt))
	}
	return dst
}

func (l *PendingList) request(container int, placement Placement, at int64) Request {
	c := &l.placer.containers[container]
	return Request{placement, container, c.need, c.priority, at}
}

func (e *entry) listed() bool { return e.placement.Kind != Unplaceable }
