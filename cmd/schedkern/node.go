package main

import (
	"fmt"
	"strings"

	"github.com/schedkern/schedkern/bench/replay"
	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/hwprofile"
)

// What the commonest node of the FGD paper's trace has for each GPU.
const coresPerGPU, gibPerGPU = 12, 48

// readNodesLike returns count nodes like the machine in a profile. One made from a
// report of nvidia-smi may lack CPU or memory; the warning then says what is assumed.
func readNodesLike(file string, count int) (nodes []trace.Node, warning string, err error) {
	p, err := hwprofile.ReadFile(file)
	if err != nil {
		return nil, "", err
	}
	devices := 0
	for i := range p.GPUs {
		devices += p.GPUs[i].Devices().Value
	}
	var assumed []string
	if !p.CPU.Threads.Known {
		p.CPU.Threads = hwprofile.Known(coresPerGPU * devices)
		assumed = append(assumed, fmt.Sprint(coresPerGPU, " cores"))
	}
	if !p.Memory.Known {
		p.Memory = hwprofile.Known(hwprofile.Bytes(gibPerGPU*devices) << 30)
		assumed = append(assumed, fmt.Sprint(gibPerGPU, " GiB of memory"))
	}
	if assumed != nil {
		warning = fmt.Sprintf("%s leaves the machine's size unknown, so %s for each GPU are assumed; hw --from takes the real size as --cpus and --memory-gib",
			file, strings.Join(assumed, " and "))
	}
	if nodes, err = replay.NodesLike(p, count); err != nil {
		return nil, "", fmt.Errorf("%s: %w", file, err)
	}
	return nodes, warning, nil
}
