package catalog

import (
	"github.com/schedkern/schedkern/internal/entry"
	"github.com/schedkern/schedkern/internal/entry/apexentry"
	"github.com/schedkern/schedkern/internal/entry/drfentry"
	"github.com/schedkern/schedkern/internal/entry/fragentry"
	"github.com/schedkern/schedkern/internal/entry/kubeentry"
	"github.com/schedkern/schedkern/internal/entry/kueueentry"
	"github.com/schedkern/schedkern/internal/entry/stormentry"
	"github.com/schedkern/schedkern/internal/entry/volcanoentry"
	"github.com/schedkern/schedkern/internal/entry/yarnentry"
	"github.com/schedkern/schedkern/internal/entry/yunikornentry"
)

// families has one line for each family, in the order in which they are shown.
var families = []entry.Family{
	drfentry.Family,
	fragentry.Family,
	stormentry.Family,
	yarnentry.Family,
	apexentry.Family,
	kubeentry.Family,
	volcanoentry.Family,
	yunikornentry.Family,
	kueueentry.Family,
}
