//go:build linux && cgo

package nvidia

import (
	"slices"

	"github.com/NVIDIA/go-nvml/pkg/nvml"

	"github.com/schedkern/schedkern/hwprofile"
)

// maxLinks is the most NVLinks that a card has under any NVML so far. The constant
// of go-nvml is that of the header that it was built from.
const maxLinks = 36

// A card is a device that answers. Bus addresses serve to match the ends of links,
// and stay out of the profile.
type card struct {
	index   int
	device  nvml.Device
	address hwprofile.Fact[address]
	links   hwprofile.Fact[[]link] // the active ones
}

type address struct{ domain, bus, device uint32 }

// A link is what lies at the far end of an NVLink.
type link struct {
	end  hwprofile.Fact[address]
	kind hwprofile.Fact[nvml.IntNvLinkDeviceType]
}

func (l link) toSwitch() bool { return l.kind == hwprofile.Known(nvml.NVLINK_DEVICE_TYPE_SWITCH) }

var pcieLevels = map[nvml.GpuTopologyLevel]string{
	nvml.TOPOLOGY_INTERNAL:   "board",
	nvml.TOPOLOGY_SINGLE:     "switch",
	nvml.TOPOLOGY_MULTIPLE:   "switches",
	nvml.TOPOLOGY_HOSTBRIDGE: "host-bridge",
	nvml.TOPOLOGY_NODE:       "numa-node",
	nvml.TOPOLOGY_SYSTEM:     "system",
}

func (d driver) newCard(index int, device nvml.Device) card {
	c := card{index: index, device: device, address: addressOf(ask(d, "nvmlDeviceGetPciInfo", device.GetPciInfo))}
	for i := range maxLinks {
		// Links past the card's last one fail, as do all on a card without any.
		state := ask(d, "nvmlDeviceGetNvLinkState", func() (nvml.EnableState, nvml.Return) { return device.GetNvLinkState(i) })
		c.links.Known = c.links.Known || state.Known
		if state.Value != nvml.FEATURE_ENABLED {
			continue
		}
		c.links.Value = append(c.links.Value, link{
			end: addressOf(ask(d, "nvmlDeviceGetNvLinkRemotePciInfo", func() (nvml.PciInfo, nvml.Return) {
				return device.GetNvLinkRemotePciInfo(i)
			})),
			kind: ask(d, "nvmlDeviceGetNvLinkRemoteDeviceType", func() (nvml.IntNvLinkDeviceType, nvml.Return) {
				return device.GetNvLinkRemoteDeviceType(i)
			}),
		})
	}
	return c
}

func addressOf(pci hwprofile.Fact[nvml.PciInfo]) hwprofile.Fact[address] {
	return knownIf(address{pci.Value.Domain, pci.Value.Bus, pci.Value.Device}, pci.Known)
}

// peers tells how c reaches the other cards.
func (d driver) peers(c card, cards []card) (peers []hwprofile.Peer) {
	for _, other := range cards {
		if other.index == c.index {
			continue
		}
		level := ask(d, "nvmlDeviceGetTopologyCommonAncestor", func() (nvml.GpuTopologyLevel, nvml.Return) {
			return c.device.GetTopologyCommonAncestor(other.device)
		})
		name, named := pcieLevels[level.Value]
		peers = append(peers, hwprofile.Peer{
			Index:         other.index,
			PCIe:          knownIf(name, level.Known && named),
			NVLinks:       c.directLinks(other),
			NVSwitchLinks: knownIf(min(c.switchLinks(other), other.switchLinks(c)), c.kindsKnown() && other.kindsKnown()),
		})
	}
	return peers
}

// directLinks counts the links that end at the other card. One that might, but
// whose end is unknown, leaves the count unknown.
func (c card) directLinks(other card) hwprofile.Fact[int] {
	count, known := 0, c.links.Known && other.address.Known
	for _, l := range c.links.Value {
		if l.toSwitch() {
			continue
		}
		if known = known && l.end.Known; l.end == other.address {
			count++
		}
	}
	return knownIf(count, known)
}

// switchLinks counts the links to switches that the other card is linked to as well.
// Switches whose addresses are hidden, as in a virtual machine, count as one.
func (c card) switchLinks(other card) (count int) {
	for _, l := range c.links.Value {
		if l.toSwitch() && slices.ContainsFunc(other.links.Value, func(theirs link) bool { return theirs.toSwitch() && theirs.end == l.end }) {
			count++
		}
	}
	return count
}

func (c card) kindsKnown() bool {
	return c.links.Known && !slices.ContainsFunc(c.links.Value, func(l link) bool {
		return !l.kind.Known || l.kind.Value == nvml.NVLINK_DEVICE_TYPE_UNKNOWN
	})
}
