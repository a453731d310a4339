package catalog

import (
	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/internal/entry/kueueentry"
	"github.com/schedkern/schedkern/internal/entry/volcanoentry"
)

// families has one line for each family, in the order in which they are shown.
var families = []entry.Family{
	volcanoentry.Family,
	kueueentry.Family,
}
