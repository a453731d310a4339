//go:build !linux || !cgo

package hwprofile

import "runtime"

func (p *Profile) detectGPUs(string) {
	p.NoGPU = "this build cannot load NVML: it was made without cgo"
	if runtime.GOOS != "linux" {
		p.NoGPU = "GPUs are detected on Linux only"
	}
}
