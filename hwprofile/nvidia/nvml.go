//go:build linux && cgo

package nvidia

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/NVIDIA/go-nvml/pkg/nvml"

	"github.com/schedkern/schedkern/hwprofile"
)

// nvmlMu is held while the library is loaded, because go-nvml keeps part of
// that state in package variables.
var nvmlMu sync.Mutex

// addGPUs fills in p's GPUs from the NVML library at path, or says why
// there are none.
func addGPUs(p *hwprofile.Profile, path string) {
	nvmlMu.Lock()
	defer nvmlMu.Unlock()

	d := driver{nvml.New(nvml.WithLibraryPath(path))}
	if status := d.Init(); status != nvml.SUCCESS {
		p.NoGPU = explain(status) // any query now would end the process
		return
	}
	defer d.Shutdown() //nolint:errcheck // the answers are in hand

	p.Driver = ask(d, "nvmlSystemGetDriverVersion", d.SystemGetDriverVersion)
	cuda := ask(d, "nvmlSystemGetCudaDriverVersion", d.SystemGetCudaDriverVersion)
	p.CUDA = knownIf(fmt.Sprintf("%d.%d", cuda.Value/1000, cuda.Value%1000/10), cuda.Known)
	switch count := ask(d, "nvmlDeviceGetCount", d.DeviceGetCount); {
	case !count.Known:
		p.NoGPU = "the NVIDIA driver did not count its devices"
	case count.Value == 0:
		p.NoGPU = "the NVIDIA driver sees no device"
	default:
		p.GPUs, p.NoGPU = d.describeAll(count.Value), ""
	}
}

// explain words a failure to start. It leaves out the status's own text, which
// comes from the library that has just failed.
func explain(status nvml.Return) string {
	switch status {
	case nvml.ERROR_LIBRARY_NOT_FOUND:
		return "no NVIDIA driver: its library libnvidia-ml.so.1 was not found"
	case nvml.ERROR_DRIVER_NOT_LOADED:
		return "the NVIDIA driver is installed but not loaded"
	case nvml.ERROR_NO_PERMISSION:
		return "no permission to use the NVIDIA driver"
	case nvml.ERROR_LIB_RM_VERSION_MISMATCH:
		return "the NVIDIA driver and its library differ in version"
	}
	return fmt.Sprintf("NVML did not start (status %d)", int32(status))
}

// A driver is a loaded NVML library.
type driver struct{ nvml.Interface }

// call runs query if the library has the symbol behind it. Calling a function
// that an older driver lacks ends the process, beyond the reach of recover.
//
// The symbol is the unversioned name: go-nvml calls a later version only after
// finding it, and drivers keep the first.
func call[T any](d driver, symbol string, query func() (T, nvml.Return)) (T, nvml.Return) {
	if d.Extensions().LookupSymbol(symbol) != nil {
		var none T
		return none, nvml.ERROR_FUNCTION_NOT_FOUND
	}
	return query()
}

// ask is call for when every failure means unknown. A failed query leaves a
// zero that would pass for an answer, such as "MIG is off".
func ask[T any](d driver, symbol string, query func() (T, nvml.Return)) hwprofile.Fact[T] {
	v, status := call(d, symbol, query)
	return knownIf(v, status == nvml.SUCCESS)
}

func knownIf[T any](v T, ok bool) hwprofile.Fact[T] {
	if !ok {
		return hwprofile.Fact[T]{}
	}
	return hwprofile.Known(v)
}

// describeAll keeps a card that is lost or cannot be opened, so that the count and
// the indices stay right.
func (d driver) describeAll(count int) []hwprofile.GPU {
	gpus := make([]hwprofile.GPU, count)
	var cards []card
	for i := range gpus {
		device, status := call(d, "nvmlDeviceGetHandleByIndex", func() (nvml.Device, nvml.Return) {
			return d.DeviceGetHandleByIndex(i)
		})
		if status == nvml.SUCCESS && d.answers(device) {
			gpus[i] = d.describe(device)
			cards = append(cards, d.newCard(i, device))
		} else {
			gpus[i].Lost = status == nvml.SUCCESS || isLost(status)
		}
		gpus[i].Index = i
	}
	for _, c := range cards {
		gpus[c.index].NVLinks, gpus[c.index].Peers = knownIf(len(c.links.Value), c.links.Known), d.peers(c, cards)
	}
	return gpus
}

// answers asks the card itself. The driver may still know the name of one that is lost.
func (d driver) answers(device nvml.Device) bool {
	_, status := call(d, "nvmlDeviceGetMemoryInfo", device.GetMemoryInfo)
	return !isLost(status)
}

func isLost(status nvml.Return) bool {
	return status == nvml.ERROR_GPU_IS_LOST || status == nvml.ERROR_RESET_REQUIRED
}

func (d driver) describe(device nvml.Device) hwprofile.GPU {
	return hwprofile.GPU{
		Model:  ask(d, "nvmlDeviceGetName", device.GetName),
		Memory: d.memory(device),
		ComputeCapability: ask(d, "nvmlDeviceGetCudaComputeCapability", func() (string, nvml.Return) {
			major, minor, status := device.GetCudaComputeCapability()
			return fmt.Sprintf("%d.%d", major, minor), status
		}),
		PCIeGeneration: ask(d, "nvmlDeviceGetMaxPcieLinkGeneration", device.GetMaxPcieLinkGeneration),
		PCIeLanes:      ask(d, "nvmlDeviceGetMaxPcieLinkWidth", device.GetMaxPcieLinkWidth),
		NUMANode:       d.numaNode(device),
		MIG:            d.mig(device),
	}
}

// numaNode is unknown unless exactly one node is nearest. NVML's GetNumaNodeId is
// something else: the number of a GPU that is itself a NUMA node.
func (d driver) numaNode(device nvml.Device) hwprofile.Fact[int] {
	const maxNodes = 1024 // Linux's
	set := ask(d, "nvmlDeviceGetMemoryAffinity", func() ([]uint, nvml.Return) {
		return device.GetMemoryAffinity(maxNodes, nvml.AFFINITY_SCOPE_NODE)
	})
	node, nodes := 0, 0
	for i, word := range set.Value {
		if word != 0 {
			node, nodes = i*bits.UintSize+bits.TrailingZeros(word), nodes+bits.OnesCount(word)
		}
	}
	return knownIf(node, nodes == 1)
}

func (d driver) memory(device nvml.Device) hwprofile.Fact[hwprofile.Bytes] {
	memory := ask(d, "nvmlDeviceGetMemoryInfo", device.GetMemoryInfo)
	return knownIf(hwprofile.Bytes(memory.Value.Total), memory.Value.Total > 0)
}

func (d driver) mig(device nvml.Device) hwprofile.Fact[hwprofile.MIG] {
	mig := ask(d, "nvmlDeviceGetMigMode", func() (hwprofile.MIG, nvml.Return) {
		current, pending, status := device.GetMigMode()
		return hwprofile.MIG{
			Enabled:   current == nvml.DEVICE_MIG_ENABLE,
			Pending:   pending == nvml.DEVICE_MIG_ENABLE,
			Instances: hwprofile.Known([]hwprofile.MIGInstance{}),
		}, status
	})
	if mig.Value.Enabled {
		mig.Value.Instances = d.migInstances(device)
	}
	return mig
}

// migInstances groups the MIG devices by GPU instance. Each is a compute instance,
// and reports the slices and the memory of the GPU instance that it may share.
func (d driver) migInstances(device nvml.Device) hwprofile.Fact[[]hwprofile.MIGInstance] {
	slots := ask(d, "nvmlDeviceGetMaxMigDeviceCount", device.GetMaxMigDeviceCount)
	instances := []hwprofile.MIGInstance{}
	var ids []hwprofile.Fact[int]
	for slot := range slots.Value {
		part, status := call(d, "nvmlDeviceGetMigDeviceHandleByIndex", func() (nvml.Device, nvml.Return) {
			return device.GetMigDeviceHandleByIndex(slot)
		})
		if status == nvml.ERROR_NOT_FOUND {
			continue // an empty slot
		}
		if status != nvml.SUCCESS {
			return hwprofile.Fact[[]hwprofile.MIGInstance]{}
		}
		id := ask(d, "nvmlDeviceGetGpuInstanceId", part.GetGpuInstanceId)
		if i := slices.Index(ids, id); i >= 0 && id.Known {
			instances[i].ComputeInstances.Value++
			continue
		}
		ids = append(ids, id)
		attributes := ask(d, "nvmlDeviceGetAttributes", part.GetAttributes)
		instances = append(instances, hwprofile.MIGInstance{
			Slices:           knownIf(int(attributes.Value.GpuInstanceSliceCount), attributes.Known),
			Memory:           d.memory(part),
			ComputeInstances: knownIf(1, id.Known),
		})
	}
	return knownIf(instances, slots.Known)
}
