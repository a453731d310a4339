//go:build !linux || !cgo

package nvidia

import (
	"runtime"

	"github.com/schedkern/schedkern/hwprofile"
)

func addGPUs(p *hwprofile.Profile, _ string) {
	p.NoGPU = "this build cannot load NVML: it was made without cgo"
	if runtime.GOOS != "linux" {
		p.NoGPU = "GPUs are detected on Linux only"
	}
}
