package drf

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
)

// permitsDominant allows any of several tied scalars.
func (r rule) permitsDominant(in drfref.ShareIn, got family.Answer[drfref.ShareOut]) bool {
	want, err := r.reference.Share(in)
	name := got.Out.Dominant
	return err == nil && got.Refusal == "" && want.Share > 0 && got.Out.Share == want.Share &&
		isScalar(want.Dominant) && isScalar(name) &&
		r.shareOf(in.Total, resources{name: in.Allocated[name]}) == want.Share
}

// ledgerSumsAreFixed reports whether the order of the opening sums cannot matter.
// If it can, upstream may give two answers to one input, and no law compares two.
func ledgerSumsAreFixed(in drfref.LedgerIn) bool {
	in.Events = nil
	return exact(in.Nodes...) && exact(ledgerVectors(in)...)
}

// victimsSumsAreFixed is the same for drf.victims.
func victimsSumsAreFixed(in drfref.VictimsIn) bool {
	in.Preemptor, in.Candidates = drfref.Claim{}, nil
	return !in.NamespaceOrder || exact(victimsVectors(in)...)
}

// permitsLedger allows the opening sums to be formed in any order.
func (r rule) permitsLedger(in drfref.LedgerIn, got family.Answer[drfref.LedgerOut]) bool {
	if ledgerSumsAreFixed(in) {
		return false
	}
	return someOrderGives(got, func(random *rand.Rand) (drfref.LedgerOut, error) {
		in.Nodes, in.Jobs = shuffled(random, in.Nodes), shuffled(random, in.Jobs)
		for i := range in.Jobs {
			in.Jobs[i].Tasks = shuffled(random, in.Jobs[i].Tasks)
		}
		return r.reference.Ledger(in)
	})
}

// permitsVictims allows a namespace's jobs to be summed in any order.
func (r rule) permitsVictims(in drfref.VictimsIn, got family.Answer[drfref.VictimsOut]) bool {
	if victimsSumsAreFixed(in) {
		return false
	}
	return someOrderGives(got, func(random *rand.Rand) (drfref.VictimsOut, error) {
		in.Jobs = shuffled(random, in.Jobs)
		return r.reference.Victims(in)
	})
}

// A generated input has at most one sum that can depend on its order, and that
// has at most roundedTerms terms. Of its 12 distinct orders, orderTries random
// ones miss a given one with a chance of 2·10⁻¹⁰.
const (
	roundedTerms = 4
	orderTries   = 256
)

func someOrderGives[Out any](got family.Answer[Out], answer func(*rand.Rand) (Out, error)) bool {
	r := rand.New(rand.NewPCG(1, 1))
	for range orderTries {
		out, err := answer(r)
		var refusal kernels.Refusal
		errors.As(err, &refusal)
		if refusal == got.Refusal && (err != nil || family.Same("", out, got.Out) == nil) {
			return true
		}
	}
	return false
}

func shuffled[T any](r *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
