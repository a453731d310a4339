package catalog_test

import (
	"strings"
	"testing"

	"github.com/schedkern/schedkern/corpora"
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/internal/family/catalog"
	"github.com/schedkern/schedkern/internal/family/familytest"
)

func TestNoFastKernelAllocates(t *testing.T) {
	for _, f := range catalog.Families() {
		t.Run(f.Name, func(t *testing.T) {
			for line, err := range corpora.Vectors(f.Name) {
				if err != nil {
					t.Fatal(err)
				}
				k, in, err := catalog.Parse(line)
				if err != nil {
					t.Fatal(err)
				}
				for _, impl := range family.FastImpls(k.Info().Vector) {
					// Input that is refused while state is built leaves nothing to run.
					if op, err := in.Op(impl); err == nil && familytest.Allocates(op) {
						t.Errorf("%s (%s) allocates on %s", line.Kernel, impl.Name, line.ID)
					}
				}
			}
		})
	}
}

func TestNames(t *testing.T) {
	for _, f := range catalog.Families() {
		workloads := map[string]bool{"": true}
		for _, w := range f.Workloads {
			if !strings.HasPrefix(w.Name, f.Name+"-") || workloads[w.Name] || w.Summary == "" || w.Elements < 1 {
				t.Errorf("workload %q is misnamed, repeated or not described", w.Name)
			}
			if !workloads[w.HardVariantOf] {
				t.Errorf("%s is a hard variant of %q, which does not come before it", w.Name, w.HardVariantOf)
			}
			workloads[w.Name] = true
		}
		for _, k := range f.Kernels {
			info := k.Info()
			if info.Family() != f.Name || info.Summary == "" || len(info.Laws) == 0 {
				t.Errorf("kernel %q is misnamed, not described or lawless", info.Name)
			}
			for _, law := range info.Laws {
				if !strings.HasPrefix(law.Name, f.Name+".") || !strings.HasSuffix(law.Says, ".") {
					t.Errorf("law %q of %s is misnamed, or says no sentence", law.Name, info.Name)
				}
			}
		}
	}
}
