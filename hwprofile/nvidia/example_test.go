package nvidia_test

import (
	"fmt"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/hwprofile/nvidia"
)

func ExampleAddGPUs() {
	p := hwprofile.Detect()
	nvidia.AddGPUs(p)
	fmt.Println("has GPUs or a reason:", (len(p.GPUs) > 0) != (p.NoGPU != ""))
	// Output: has GPUs or a reason: true
}
