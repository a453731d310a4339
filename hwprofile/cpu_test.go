package hwprofile

import (
	"context"
	"errors"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/klauspost/cpuid/v2"

	"github.com/schedkern/schedkern/kernels/isa"
)

// files builds a file system from alternating names and texts.
func files(pairs ...string) fstest.MapFS {
	root := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		root[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1] + "\n")}
	}
	return root
}

func TestSilentProcessorIsUnknown(t *testing.T) {
	var id cpuid.CPUInfo
	id.Cache.L1D, id.Cache.L2, id.Cache.L3 = -1, -1, -1
	for _, arch := range []string{"arm64", "amd64"} {
		if diff := cmp.Diff(CPU{}, describeCPU(&id, arch, files()), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", arch, diff)
		}
	}
}

func TestDefaultsOfCPUIDAreNoFacts(t *testing.T) {
	apple := describeCPU(&cpuid.CPUInfo{VendorString: "Apple", Family: 458787763, CacheLine: 128}, "arm64", files())
	if apple.ModelNumber.Known || apple.Caches.Line != Known[Bytes](128) {
		t.Errorf("Apple: model %v, lines of %v", apple.ModelNumber, apple.Caches.Line)
	}
	arm := cpuid.CPUInfo{VendorString: "Fujitsu Ltd", CacheLine: 64}
	told := files("sys/devices/system/cpu/cpu0/cache/index0/coherency_line_size", "256")
	if alone, withLinux := describeCPU(&arm, "arm64", files()).Caches.Line, describeCPU(&arm, "arm64", told).Caches.Line; alone.Known || withLinux.Value != 256 {
		t.Errorf("arm64: lines of %v, and of %v where Linux tells", alone, withLinux)
	}
}

func TestLinuxCompletesTheProcessor(t *testing.T) {
	const cpu = "sys/devices/system/cpu/cpu"
	root := files(
		cpu+"0/topology/thread_siblings_list", "0,2", cpu+"1/topology/thread_siblings_list", "1",
		cpu+"2/topology/thread_siblings_list", "0,2",
		cpu+"0/cache/index0/level", "1", cpu+"0/cache/index0/type", "Instruction", cpu+"0/cache/index0/size", "16K",
		cpu+"0/cache/index1/level", "1", cpu+"0/cache/index1/type", "Data", cpu+"0/cache/index1/size", "64K",
		cpu+"0/cache/index2/level", "2", cpu+"0/cache/index2/type", "Unified", cpu+"0/cache/index2/size", "1024K",
		"proc/meminfo", "MemFree: 1 kB\nMemTotal:       2048 kB",
	)
	id := cpuid.CPUInfo{BrandName: " Example ", VendorString: "GenuineIntel", Family: 6, PhysicalCores: 1, LogicalCores: 1}
	id.Cache.L2 = 512 << 10
	want := CPU{
		Model: Known("Example"), Vendor: Known("GenuineIntel"), Family: Known(6), ModelNumber: Known(0),
		Cores: Known(2), Threads: Known(3), Virtual: Known(false),
		Caches: Caches{L1: Known[Bytes](64 << 10), L2: Known[Bytes](512 << 10)},
	}
	if diff := cmp.Diff(want, describeCPU(&id, "amd64", root), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := totalMemory(root); got != Known[Bytes](2<<20) {
		t.Errorf("memory is %v, want 2 MiB", got)
	}
}

func TestCPULimit(t *testing.T) {
	const self, mount = "proc/self/cgroup", "sys/fs/cgroup/"
	for name, c := range map[string]struct {
		root fstest.MapFS
		want Fact[float64]
	}{
		"no control groups": {files(), Fact[float64]{}},
		"no quota":          {files(self, "0::/", mount+"cpu.max", "max 100000"), Known(8.0)},
		"above the threads": {files(self, "0::/", mount+"cpu.max", "900000 100000"), Known(8.0)},
		"a parent's quota": {files(self, "0::/pod/box",
			mount+"pod/box/cpu.max", "400000 100000", mount+"pod/cpu.max", "150000 100000"), Known(1.5)},
		"version 1, mounted at the group": {files(self, "4:cpuset:/a\n3:cpu,cpuacct:/docker/1",
			mount+"cpu,cpuacct/cpu.cfs_quota_us", "50000", mount+"cpu,cpuacct/cpu.cfs_period_us", "100000"), Known(0.5)},
		"version 1, no quota": {files(self, "3:cpu:/",
			mount+"cpu/cpu.cfs_quota_us", "-1", mount+"cpu/cpu.cfs_period_us", "100000"), Known(8.0)},
	} {
		if got := cpuLimit(c.root, 8); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

var smallCaches = Caches{L1: Known[Bytes](32 << 10), L3: Known[Bytes](8 << 20)}

func TestHolding(t *testing.T) {
	for size, want := range map[Bytes]string{32 << 10: "L1", 32<<10 + 1: "L3", 8 << 20: "L3", 8<<20 + 1: "memory"} {
		if got := smallCaches.Holding(size); got != Known(want) {
			t.Errorf("%d bytes lie in %v, want %s", int64(size), got, want)
		}
	}
	if got := (Caches{}).Holding(1); got.Known {
		t.Errorf("with no cache known, a byte lies in %v", got)
	}
}

func TestWorkingSetsLieInTheirLevels(t *testing.T) {
	for _, l3 := range []Bytes{6 << 20, 32 << 20, 384 << 20} {
		caches := Caches{L1: Known[Bytes](48 << 10), L2: Known[Bytes](2 << 20), L3: Known(l3)}
		for _, set := range workingSets(caches) {
			if got := caches.Holding(set.Size); got != Known(set.Name) {
				t.Errorf("L3 of %v: the %v for %s lie in %v", l3, set.Size, set.Name, got)
			}
		}
	}
}

func TestMeasureCoversEverySetAndLevel(t *testing.T) {
	c, err := Measure(t.Context(), smallCaches)
	if err != nil {
		t.Fatal(err)
	}
	if err := (&Profile{Ceilings: c}).check(); err != nil {
		t.Error(err)
	}
	for _, set := range isa.Available() {
		if !c.Division.Of(set.String()).Known || !c.Arithmetic.Of(set.String()).Known {
			t.Errorf("no ceiling for %v", set)
		}
	}
	for level, want := range map[string]bool{"L1": true, "L2": false, "L3": true, "memory": true} {
		if got := c.Bandwidth.Of(level); got.Known != want {
			t.Errorf("the bandwidth of %s is %v", level, got)
		}
	}
}

func TestMeasureStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if c, err := Measure(ctx, smallCaches); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", c, err)
	}
}
