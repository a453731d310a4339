package hwprofile

// A GPU describes one NVIDIA card.
type GPU struct {
	Index             int          `json:"index"`
	Lost              bool         `json:"lost,omitzero"` // it has fallen off the bus
	Model             Fact[string] `json:"model"`
	Memory            Fact[Bytes]  `json:"memory_bytes"`
	ComputeCapability Fact[string] `json:"compute_capability"`
	PCIeGeneration    Fact[int]    `json:"pcie_generation"` // the most that card and slot allow
	PCIeLanes         Fact[int]    `json:"pcie_lanes"`
	NUMANode          Fact[int]    `json:"numa_node"` // of the nearest memory
	MIG               Fact[MIG]    `json:"mig"`       // unknown on cards without it
	NVLinks           Fact[int]    `json:"nvlinks"`   // active links, to GPUs or to switches
	Peers             []Peer       `json:"peers"`
}

// Devices returns how many devices the card offers to a scheduler: one for each MIG
// instance if MIG is on, none if it is lost or could not be opened, and otherwise one.
func (g *GPU) Devices() Fact[int] {
	switch mig := g.MIG.Value; {
	case !g.answers():
		return Known(0)
	case mig.Enabled:
		return knownIf(len(mig.Instances.Value), mig.Instances.Known)
	}
	return Known(1)
}

func (g *GPU) answers() bool { return !g.Lost && (g.Model.Known || g.Memory.Known) }

// MIG is the state of a GPU's partitioning into isolated instances.
type MIG struct {
	Enabled   bool                `json:"enabled"`
	Pending   bool                `json:"pending"` // what Enabled will be after a reset
	Instances Fact[[]MIGInstance] `json:"instances"`
}

// A MIGInstance is a part of a GPU with memory of its own, which NVIDIA calls a GPU instance.
type MIGInstance struct {
	Slices Fact[int]   `json:"slices"`
	Memory Fact[Bytes] `json:"memory_bytes"`

	// ComputeInstances share the slices and the memory. The driver lists each as a MIG device.
	ComputeInstances Fact[int] `json:"compute_instances,omitzero"`
}

// A Peer tells how a GPU reaches another in the same machine.
type Peer struct {
	Index int `json:"index"`

	// PCIe is the nearest thing that the two share: "board", "switch",
	// "switches", "host-bridge", "numa-node" or "system".
	PCIe Fact[string] `json:"pcie"`

	// NVLinks counts the direct links, and NVSwitchLinks those that each of the two
	// has to the NVSwitches that they share.
	NVLinks       Fact[int] `json:"nvlinks"`
	NVSwitchLinks Fact[int] `json:"nvswitch_links,omitzero"`
}
