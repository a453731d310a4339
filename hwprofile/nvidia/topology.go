//go:build linux && cgo

package nvidia

import (
	"github.com/NVIDIA/go-nvml/pkg/nvml"

	"github.com/schedkern/schedkern/hwprofile"
)

// A card is a device that could be opened. Its bus address serves to match the
// ends of links, and stays out of the profile.
type card struct {
	index  int
	device nvml.Device
	pci    hwprofile.Fact[nvml.PciInfo]
}

var pcieLevels = map[nvml.GpuTopologyLevel]string{
	nvml.TOPOLOGY_INTERNAL:   "board",
	nvml.TOPOLOGY_SINGLE:     "switch",
	nvml.TOPOLOGY_MULTIPLE:   "switches",
	nvml.TOPOLOGY_HOSTBRIDGE: "host-bridge",
	nvml.TOPOLOGY_NODE:       "numa-node",
	nvml.TOPOLOGY_SYSTEM:     "system",
}

// topology returns how many NVLinks c has, and how it reaches the other cards.
func (d driver) topology(c card, cards []card) (nvlinks hwprofile.Fact[int], peers []hwprofile.Peer) {
	ends := d.linkEnds(c.device)
	for _, other := range cards {
		if other.index == c.index {
			continue
		}
		level := ask(d, "nvmlDeviceGetTopologyCommonAncestor", func() (nvml.GpuTopologyLevel, nvml.Return) {
			return c.device.GetTopologyCommonAncestor(other.device)
		})
		name, named := pcieLevels[level.Value]
		peers = append(peers, hwprofile.Peer{Index: other.index, PCIe: knownIf(name, level.Known && named), NVLinks: linksTo(other, ends)})
	}
	return knownIf(len(ends.Value), ends.Known), peers
}

// linkEnds returns the address at the far end of each active NVLink.
func (d driver) linkEnds(device nvml.Device) hwprofile.Fact[[]hwprofile.Fact[nvml.PciInfo]] {
	var ends hwprofile.Fact[[]hwprofile.Fact[nvml.PciInfo]]
	for link := range nvml.NVLINK_MAX_LINKS {
		// Links past the card's last one fail, as do all on a card without any.
		state := ask(d, "nvmlDeviceGetNvLinkState", func() (nvml.EnableState, nvml.Return) {
			return device.GetNvLinkState(link)
		})
		ends.Known = ends.Known || state.Known
		if state.Value == nvml.FEATURE_ENABLED {
			ends.Value = append(ends.Value, ask(d, "nvmlDeviceGetNvLinkRemotePciInfo", func() (nvml.PciInfo, nvml.Return) {
				return device.GetNvLinkRemotePciInfo(link)
			}))
		}
	}
	return ends
}

// linksTo counts the links that end at c. One unknown end leaves it unknown.
func linksTo(c card, ends hwprofile.Fact[[]hwprofile.Fact[nvml.PciInfo]]) hwprofile.Fact[int] {
	count, known := 0, ends.Known && c.pci.Known
	for _, end := range ends.Value {
		known = known && end.Known
		if a, b := end.Value, c.pci.Value; a.Domain == b.Domain && a.Bus == b.Bus && a.Device == b.Device {
			count++
		}
	}
	return knownIf(count, known)
}
