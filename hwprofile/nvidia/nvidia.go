// Package nvidia adds a machine's NVIDIA GPUs to its hardware profile.
//
// It reads them through NVML, which needs Linux and cgo but no driver or CUDA
// at build time. A binary built with both must not be linked with -z now or
// started with LD_BIND_NOW=1, because NVML's symbols are resolved only once
// its library is loaded.
package nvidia

import "github.com/schedkern/schedkern/hwprofile"

// AddGPUs fills in the GPUs and driver of a profile from [hwprofile.Detect], or
// says in its NoGPU field why there are none. It never fails, and may be called
// from several goroutines.
func AddGPUs(p *hwprofile.Profile) { addGPUs(p, "libnvidia-ml.so.1") }
