package draw

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/internal/engine/stream"
)

// podNames are as Kubernetes' controllers and operators make them.
var podNames = []string{
	"job-worker-0", "job-worker-1", "job-launcher-x7k2p", "job-worker-2", "job-worker-10", "job-master-0",
	"web-5d4f8c7b9-q2w4z", "web-5d4f8c7b9-24567", "db-0", "db-1", "train-0-b8n6m", "train-1-9zt5c", "backup-29148480-k4j7d", "debug",
}

// PodName draws a name as a controller makes it: one that ends in an index, as
// job-worker-0 does, or in five random characters, which may all be digits. The
// stock is small, so names often repeat.
func (s *Source) PodName() string {
	if s.bias().Typical() {
		return s.typicalName()
	}
	s.bias().Drawing(stream.Name)
	defer s.bias().Drawing(stream.Other)
	return OneOf(s, podNames...)
}

// typicalName comes from a stock that is large enough for a benchmark's lists.
func (s *Source) typicalName() string {
	const jobs, workers = 1 << 24, 8
	return "job" + strconv.Itoa(s.Index(jobs)) + "-worker-" + strconv.Itoa(s.Index(workers))
}

// namesPod reports whether a field is a plain string that may hold a pod's name.
func (p *plan) namesPod(field reflect.StructField) bool {
	named := strings.EqualFold(field.Name, "Name") || strings.EqualFold(field.Name, "PodName")
	return named && field.Type == reflect.TypeFor[string]() && p.types[field.Type] == nil
}

// fillObjectName keeps to the short names in a case that has asked for near neighbours.
func (f *filler) fillObjectName(v reflect.Value) {
	if f.choose(1, func(b *stream.Bias) uint64 { return bit(!b.CrowdedNames() && b.Chance(0.5)) }) == 1 {
		v.SetString(f.PodName())
	} else {
		v.SetString(f.Name())
	}
}
