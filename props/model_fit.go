package props

import (
	"fmt"
	"math"
)

// This file holds the arithmetic by which laws decide what fits.

func (r Resources) subtract(amounts Resources) {
	for name, amount := range amounts {
		r[name] = max(r[name], math.MinInt64+amount) - amount
	}
}

// add saturates, for amounts that are not negative.
func add(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// Schedulers disagree on whether a request fits a node that is over-full in a
// resource that the request does not need. So a law faults a function for
// saying yes only if shortage finds a resource, and for saying no only if
// surelyFits holds.

// shortage returns the first resource, by name, of which the request needs more than is free.
func shortage(request, free Resources) (resource string, short bool) {
	for name, amount := range request {
		if amount > 0 && amount > free[name] && (!short || name < resource) {
			resource, short = name, true
		}
	}
	return resource, short
}

// fitError puts a shortage into words.
func fitError(request, free Resources) error {
	if name, short := shortage(request, free); short {
		return fmt.Errorf("the request is for %d %s, and %d is free", request[name], name, free[name])
	}
	return nil
}

func surelyFits(request, free Resources) bool {
	for _, amount := range free {
		if amount < 0 {
			return false
		}
	}
	_, short := shortage(request, free)
	return !short
}

func (r Resources) largest() (amount int64) {
	for _, a := range r {
		amount = max(amount, a)
	}
	return amount
}

// covers reports whether r has at least as much of everything as other, and more of something.
func (r Resources) covers(other Resources) bool {
	_, lacks := shortage(other, r)
	_, exceeds := shortage(r, other)
	return !lacks && exceeds
}

func (o Offer) surelyFits() bool { return surelyFits(o.Request, o.Node.Free()) }
