//go:build linux && cgo

package hwprofile

import (
	"fmt"
	"sync"

	"github.com/NVIDIA/go-nvml/pkg/nvml"
)

// nvmlMu is held while the library is loaded, because go-nvml keeps part of
// that state in package variables.
var nvmlMu sync.Mutex

// detectGPUs fills in p's GPUs from the NVML library at path, or says why
// there are none.
func (p *Profile) detectGPUs(path string) {
	nvmlMu.Lock()
	defer nvmlMu.Unlock()

	d := driver{nvml.New(nvml.WithLibraryPath(path))}
	if status := d.Init(); status != nvml.SUCCESS {
		p.NoGPU = explain(status) // any query now would end the process
		return
	}
	defer d.Shutdown() //nolint:errcheck // the answers are in hand

	p.Driver = ask(d, "nvmlSystemGetDriverVersion", d.SystemGetDriverVersion)
	p.CUDA = derive(ask(d, "nvmlSystemGetCudaDriverVersion", d.SystemGetCudaDriverVersion), func(v int) string {
		return fmt.Sprintf("%d.%d", v/1000, v%1000/10)
	})
	switch count := ask(d, "nvmlDeviceGetCount", d.DeviceGetCount); {
	case !count.Known:
		p.NoGPU = "the NVIDIA driver did not count its devices"
	case count.Value == 0:
		p.NoGPU = "the NVIDIA driver sees no device"
	default:
		p.GPUs = d.describeAll(count.Value)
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
func ask[T any](d driver, symbol string, query func() (T, nvml.Return)) Fact[T] {
	v, status := call(d, symbol, query)
	return knownIf(v, status == nvml.SUCCESS)
}

// derive applies f to a fact, if it is known.
func derive[T, U any](fact Fact[T], f func(T) U) Fact[U] {
	if !fact.Known {
		return Fact[U]{}
	}
	return Known(f(fact.Value))
}

// describeAll keeps a device that cannot be opened, with all its facts
// unknown, so that the count stays right.
func (d driver) describeAll(count int) []GPU {
	gpus := make([]GPU, count)
	var cards []card
	for i := range gpus {
		device := ask(d, "nvmlDeviceGetHandleByIndex", func() (nvml.Device, nvml.Return) {
			return d.DeviceGetHandleByIndex(i)
		})
		if device.Known {
			gpus[i] = d.describe(device.Value)
			cards = append(cards, card{i, device.Value, ask(d, "nvmlDeviceGetPciInfo", device.Value.GetPciInfo)})
		}
		gpus[i].Index = i
	}
	for _, c := range cards {
		gpus[c.index].NVLinks, gpus[c.index].Peers = d.topology(c, cards)
	}
	return gpus
}

func (d driver) describe(device nvml.Device) GPU {
	return GPU{
		Model:  ask(d, "nvmlDeviceGetName", device.GetName),
		Memory: d.memory(device),
		ComputeCapability: ask(d, "nvmlDeviceGetCudaComputeCapability", func() (string, nvml.Return) {
			major, minor, status := device.GetCudaComputeCapability()
			return fmt.Sprintf("%d.%d", major, minor), status
		}),
		PCIeGeneration: ask(d, "nvmlDeviceGetMaxPcieLinkGeneration", device.GetMaxPcieLinkGeneration),
		PCIeLanes:      ask(d, "nvmlDeviceGetMaxPcieLinkWidth", device.GetMaxPcieLinkWidth),
		NUMANode:       ask(d, "nvmlDeviceGetNumaNodeId", device.GetNumaNodeId),
		MIG:            d.mig(device),
	}
}

func (d driver) memory(device nvml.Device) Fact[Bytes] {
	return positive(Bytes(ask(d, "nvmlDeviceGetMemoryInfo", device.GetMemoryInfo).Value.Total))
}

func (d driver) mig(device nvml.Device) Fact[MIG] {
	mig := ask(d, "nvmlDeviceGetMigMode", func() (MIG, nvml.Return) {
		current, pending, status := device.GetMigMode()
		return MIG{
			Enabled:   current == nvml.DEVICE_MIG_ENABLE,
			Pending:   pending == nvml.DEVICE_MIG_ENABLE,
			Instances: Known([]MIGInstance{}),
		}, status
	})
	if mig.Value.Enabled {
		mig.Value.Instances = d.migInstances(device)
	}
	return mig
}

func (d driver) migInstances(device nvml.Device) Fact[[]MIGInstance] {
	slots := ask(d, "nvmlDeviceGetMaxMigDeviceCount", device.GetMaxMigDeviceCount)
	instances := []MIGInstance{}
	for slot := range slots.Value {
		part, status := call(d, "nvmlDeviceGetMigDeviceHandleByIndex", func() (nvml.Device, nvml.Return) {
			return device.GetMigDeviceHandleByIndex(slot)
		})
		if status == nvml.ERROR_NOT_FOUND {
			continue // an empty slot
		}
		if status != nvml.SUCCESS {
			return Fact[[]MIGInstance]{}
		}
		attributes := ask(d, "nvmlDeviceGetAttributes", part.GetAttributes)
		instances = append(instances, MIGInstance{
			Slices: positive(int(attributes.Value.GpuInstanceSliceCount)),
			Memory: d.memory(part),
		})
	}
	return knownIf(instances, slots.Known)
}
