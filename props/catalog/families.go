package catalog

import (
	"github.com/schedkern/schedkern/internal/entry"
)

// families has one line for each family, in the order in which they are shown.
var families = []entry.Family{}
