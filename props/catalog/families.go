package catalog

import (
	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/internal/entry/kueueentry"
	"github.com/schedkern/schedkern/internal/entry/volcanoentry"
	"github.com/schedkern/schedkern/internal/entry/yarnentry"
	"github.com/schedkern/schedkern/internal/entry/yunikornentry"
)

// families has one line for each family, in the order in which they are shown.
var families = []entry.Family{
	yarnentry.Family,
	volcanoentry.Family,
	yunikornentry.Family,
	kueueentry.Family,
}
