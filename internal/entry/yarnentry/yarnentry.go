// Package yarnentry is the catalog's entry for the yarn family.
package yarnentry

import (
	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

// Family is the fair ordering policy of Apache Hadoop YARN.
var Family = entry.Family{
	Name:      "yarn",
	Kernels:   []entry.Kernel{compareDef, orderDef},
	Workloads: workloads,
	Curves:    curves,
}

var compareDef = &entry.Def[yarnref.CompareIn, yarnref.CompareOut]{
	Name:      "yarn.compare",
	Summary:   "which of two applications is served first",
	Reference: yarnref.Compare,
	Bind:      bindCompare,
	Generate:  drawCompare,
	Laws:      compareLaws,
}

var orderDef = &entry.Def[yarnref.OrderIn, yarnref.OrderOut]{
	Name:      "yarn.order",
	Summary:   "a queue of applications, re-ordered only when it is read",
	Reference: yarnref.Order,
	Bind:      bindOrder,
	Refusals:  []kernels.Refusal{yarnref.ErrDuplicateApp, yarnref.ErrUnknownApp},
	Generate:  drawOrder,
	Laws:      orderLaws,
}
