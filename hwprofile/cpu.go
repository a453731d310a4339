package hwprofile

import (
	"io/fs"
	"runtime"
	"slices"
	"strings"

	"github.com/klauspost/cpuid/v2"

	"github.com/schedkern/schedkern/kernels/isa"
)

// A CPU describes a machine's processors.
type CPU struct {
	Model  Fact[string] `json:"model"`
	Vendor Fact[string] `json:"vendor"`

	// The family and model numbers tell generations apart where a hypervisor
	// gives them all one name.
	Family      Fact[int] `json:"family"`
	ModelNumber Fact[int] `json:"model_number"`

	Cores   Fact[int]  `json:"cores"`   // physical, in all sockets
	Threads Fact[int]  `json:"threads"` // logical, in all sockets
	Virtual Fact[bool] `json:"virtual"`

	// Limit is how many cores' worth of time the process may use: the least of
	// its container's quota and the threads that it may run on.
	Limit Fact[float64] `json:"limit_cores"`

	Caches   Caches   `json:"caches"`
	Features []string `json:"features"` // all that the processor reports, sorted
	Paths    []string `json:"paths"`    // the instruction sets that this build runs here
}

// Caches holds the sizes of the data caches that one core sees.
type Caches struct {
	L1   Fact[Bytes] `json:"l1d_bytes"`
	L2   Fact[Bytes] `json:"l2_bytes"`
	L3   Fact[Bytes] `json:"l3_bytes"`
	Line Fact[Bytes] `json:"line_bytes"`
}

// A Level is a cache.
type Level struct {
	Name string // "L1", "L2" or "L3"
	Size Bytes
}

// memoryLevel names what lies beyond the caches.
const memoryLevel = "memory"

// Levels lists the caches of known size, innermost first.
func (c Caches) Levels() []Level {
	all := []Level{{"L1", c.L1.Value}, {"L2", c.L2.Value}, {"L3", c.L3.Value}}
	return slices.DeleteFunc(all, func(l Level) bool { return l.Size == 0 })
}

// Holding names the innermost level that holds data of the given size: "L1",
// "L2", "L3" or "memory". It is unknown if no cache's size is known.
func (c Caches) Holding(size Bytes) Fact[string] {
	levels := c.Levels()
	for _, l := range levels {
		if size <= l.Size {
			return Known(l.Name)
		}
	}
	return knownIf(memoryLevel, len(levels) > 0)
}

func detectCPU(root fs.FS) CPU {
	cpu := describeCPU(&cpuid.CPU, runtime.GOARCH, root)
	cpu.Limit = cpuLimit(root, runtime.NumCPU())
	for _, set := range isa.Available() {
		cpu.Paths = append(cpu.Paths, set.String())
	}
	return cpu
}

// describeCPU joins what the processor says of itself with what Linux, under
// root, says of it. The processor counts the cores of one socket only, and on
// arm64 it does not give its caches.
func describeCPU(id *cpuid.CPUInfo, arch string, root fs.FS) CPU {
	// Only x86 has a hypervisor bit, which cpuid reports as clear when it
	// cannot ask at all.
	x86 := (arch == "amd64" || arch == "386") && id.VendorString != ""
	cores, threads := countCores(root)
	model := strings.TrimSpace(id.BrandName)
	// Elsewhere cpuid gives the model 0 and lines of 64 bytes when it was not told.
	line := knownIf(Bytes(id.CacheLine), id.CacheLine > 0 && (x86 || id.CacheLine != 64))
	return CPU{
		Model:       knownIf(model, model != ""),
		Vendor:      knownIf(id.VendorString, id.VendorString != ""),
		Family:      positive(id.Family),
		ModelNumber: knownIf(id.Model, id.Family > 0 && (x86 || id.Model > 0)),
		Cores:       cores.or(positive(id.PhysicalCores)),
		Threads:     threads.or(positive(id.LogicalCores)),
		Virtual:     knownIf(id.Has(cpuid.HYPERVISOR), x86),
		Caches: Caches{
			L1:   positive(Bytes(id.Cache.L1D)).or(cacheSize(root, "1")),
			L2:   positive(Bytes(id.Cache.L2)).or(cacheSize(root, "2")),
			L3:   positive(Bytes(id.Cache.L3)).or(cacheSize(root, "3")),
			Line: line.or(lineSize(root)),
		},
		Features: slices.Sorted(slices.Values(id.FeatureSet())),
	}
}

// positive reads an amount from a source that says 0 or -1 for unknown.
func positive[T int | Bytes](v T) Fact[T] { return knownIf(v, v > 0) }
