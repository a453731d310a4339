// Package yarn is the catalog's entry for the yarn family.
package yarn

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

// Family is the fair ordering policy of Apache Hadoop YARN.
var Family = family.Family{Name: "yarn", Workloads: workloads, Curves: curves}

func init() { Family.Add(compareDef, orderDef) }

var compareDef = &family.Def[yarnref.CompareIn, yarnref.CompareOut]{
	Name:      "yarn.compare",
	Summary:   "which of two applications is served first",
	Reference: yarnref.Compare,
	Bind:      bindCompare,
	Generate:  drawCompare,
	Laws:      compareLaws,
}

var orderDef = &family.Def[yarnref.OrderIn, yarnref.OrderOut]{
	Name:      "yarn.order",
	Summary:   "a queue of applications, re-ordered only when it is read",
	Reference: yarnref.Order,
	Bind:      bindOrder,
	Refusals:  []kernels.Refusal{yarnref.ErrDuplicateApp, yarnref.ErrUnknownApp},
	Generate:  drawOrder,
	Laws:      orderLaws,
}
