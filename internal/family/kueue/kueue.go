// Package kueue enters the kueue family in the catalog.
package kueue

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
)

type (
	shareIn  = kueueref.ShareIn
	shareOut = kueueref.ShareOut
)

// Family is the catalog's entry for Kueue.
var Family = family.Family{Name: "kueue", Workloads: workloads, Curves: curves}

func init() { Family.Add(Share) }

// Share defines kueue.share.
var Share = &family.Def[shareIn, shareOut]{
	Name:      "kueue.share",
	Summary:   "dominant resource shares in a cohort tree",
	Reference: kueueref.Share,
	Bind:      bindShare,
	Vector:    true,
	Generate:  drawShare,
	Laws:      shareLaws,
	Checks:    []family.Check[shareIn, shareOut]{{Of: "a Tree's updates, Score and CompareScores", Run: checkUpdates}},
}
