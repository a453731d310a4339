// Package kueueentry enters the kueue family in the catalog.
package kueueentry

import (
	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/kernels/kueue/kueueref"
)

type (
	shareIn  = kueueref.ShareIn
	shareOut = kueueref.ShareOut
)

// Family is the catalog's entry for Kueue.
var Family = entry.Family{
	Name:      "kueue",
	Kernels:   []entry.Kernel{Share},
	Workloads: workloads,
	Curves:    curves,
}

// Share defines kueue.share.
var Share = &entry.Def[shareIn, shareOut]{
	Name:      "kueue.share",
	Summary:   "dominant resource shares in a cohort tree",
	Reference: kueueref.Share,
	Bind:      bindShare,
	Vector:    true,
	Generate:  drawShare,
	Laws:      laws,
}
