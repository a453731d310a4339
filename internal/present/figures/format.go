// Package figures reads the figures that matter out of the benchmark files that
// package bench writes: speed-ups, distances to the ceilings, and growth. The
// terminal's table, the JSON output and the report all come from here, so a
// saved file gives the same figures as the run that made it.
package figures

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/hwprofile"
)

// The units that package bench adds to those of the testing package.
const (
	CyclesPerElement = "cycles/elem"
	DataBytes        = "data-B"

	// The share of each of the hardware's ceilings that an operation reaches.
	OfArithmetic = "arithmetic-%"
	OfBandwidth  = "bandwidth-%"
	OfDivision   = "division-%"

	// OfPlain is a hard variant's speed for each element, against its plain workload's.
	OfPlain = "plain-speed-%"
)

// The implementations that the figures compare.
const (
	Reference = "reference"
	Fast      = "fast"
	Portable  = "portable"
	Reload    = "reload"
	Read      = "read"
)

const (
	workloadPrefix = "BenchmarkKernel/workload="
	curvePrefix    = "BenchmarkScale/curve="
)

// WorkloadName returns the name of a workload's benchmarks, less their /impl= part.
func WorkloadName(workload string) string { return workloadPrefix + workload }

// PointName does the same for one point of a scaling curve.
func PointName(curve, unit, promise string, n int) string {
	return strings.ReplaceAll(fmt.Sprintf("%s%s/unit=%s/promise=%s/n=%d", curvePrefix, curve, unit, promise, n), " ", "_")
}

// cacheKeys ties the header's keys to the caches that they describe.
func cacheKeys(c *hwprofile.Caches) map[string]*hwprofile.Fact[hwprofile.Bytes] {
	return map[string]*hwprofile.Fact[hwprofile.Bytes]{"l1d-bytes": &c.L1, "l2-bytes": &c.L2, "l3-bytes": &c.L3}
}

// NodeKey is the header line of the workloads that a user's node shapes. It describes that node.
const NodeKey = "node"

// Header returns what a benchmark file says of the machine, besides the goos,
// goarch and cpu that "go test" prints. Nothing measured is among it: benchstat
// does not compare files whose headers differ.
func Header(p *hwprofile.Profile) map[string]string {
	cpu := p.CPU
	header := map[string]string{
		"cpu-id":    fmt.Sprintf("%v family %v model %v", cpu.Vendor, cpu.Family, cpu.ModelNumber),
		"cpu-limit": cpu.Limit.String(),
		"cores":     cpu.Cores.String(),
		"paths":     strings.Join(cpu.Paths, " "),
	}
	for key, size := range cacheKeys(&cpu.Caches) {
		header[key] = hwprofile.Fact[int64]{Value: int64(size.Value), Known: size.Known}.String()
	}
	if len(p.GPUs) > 0 {
		named := slices.IndexFunc(p.GPUs, func(g hwprofile.GPU) bool { return g.Model.Known }) // a lost card is not
		header["gpus"] = fmt.Sprintf("%d x %v", len(p.GPUs), p.GPUs[max(named, 0)].Model)
	}
	return header
}

// FullHeader is [Header] with those three lines.
func FullHeader(p *hwprofile.Profile) map[string]string {
	header := Header(p)
	header["goos"], header["goarch"] = p.OS, p.Arch
	if p.CPU.Model.Known {
		header["cpu"] = p.CPU.Model.Value
	}
	return header
}

func cachesOf(header map[string]string) hwprofile.Caches {
	var caches hwprofile.Caches
	for key, size := range cacheKeys(&caches) {
		if n, err := strconv.ParseInt(header[key], 10, 64); err == nil && n > 0 {
			*size = hwprofile.Known(hwprofile.Bytes(n))
		}
	}
	return caches
}
