// Package apex is the catalog's entry for the apex family.
package apex

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/apex"
	"github.com/schedkern/schedkern/kernels/apex/apexref"
)

// Family holds the apex kernels, their workloads and their curve.
var Family = family.Family{Name: "apex", Workloads: workloads, Curves: curves}

func init() { Family.Add(place, reissue, nodesExcept) }

var planRefusals = []kernels.Refusal{apex.ErrDuplicateContainer, apex.ErrUnknownContainer, apex.ErrConflictingConstraints}

var place = &family.Def[apexref.PlaceIn, apexref.PlaceOut]{
	Name:       "apex.place",
	Summary:    "the host on which each container is requested",
	Reference:  apexref.Place,
	Bind:       bindPlace,
	Refusals:   planRefusals,
	Generate:   drawPlace,
	Laws:       placeLaws,
	OutOfSteps: apexref.ErrOutOfSteps,
}

var reissue = &family.Def[apexref.ReissueIn, apexref.ReissueOut]{
	Name:       "apex.reissue",
	Summary:    "pending requests, repeated when they time out",
	Reference:  apexref.Reissue,
	Bind:       bindReissue,
	Refusals:   planRefusals,
	Generate:   drawReissue,
	Laws:       reissueLaws,
	OutOfSteps: apexref.ErrOutOfSteps,
}

var nodesExcept = &family.Def[apexref.NodesExceptIn, apexref.NodesExceptOut]{
	Name:      "apex.nodes_except",
	Summary:   "the blacklist that confines a request to some hosts",
	Reference: apexref.NodesExcept,
	Bind:      bindNodesExcept,
	Generate:  drawNodesExcept,
	Laws:      exceptLaws,
}
