package catalog

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/apex"
	"github.com/schedkern/schedkern/internal/family/drf"
	"github.com/schedkern/schedkern/internal/family/frag"
	"github.com/schedkern/schedkern/internal/family/kube"
	"github.com/schedkern/schedkern/internal/family/kueue"
	"github.com/schedkern/schedkern/internal/family/storm"
	"github.com/schedkern/schedkern/internal/family/volcano"
	"github.com/schedkern/schedkern/internal/family/yarn"
	"github.com/schedkern/schedkern/internal/family/yunikorn"
)

// families has one line for each family, in the order in which they are shown.
var families = []family.Family{
	drf.Family,
	frag.Family,
	storm.Family,
	yarn.Family,
	apex.Family,
	kube.Family,
	volcano.Family,
	yunikorn.Family,
	kueue.Family,
}
