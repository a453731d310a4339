package hwprofile

// A GPU describes one NVIDIA device.
type GPU struct {
	Index             int          `json:"index"`
	Model             Fact[string] `json:"model"`
	Memory            Fact[Bytes]  `json:"memory_bytes"`
	ComputeCapability Fact[string] `json:"compute_capability"`
	PCIeGeneration    Fact[int]    `json:"pcie_generation"` // the most that card and slot allow
	PCIeLanes         Fact[int]    `json:"pcie_lanes"`
	NUMANode          Fact[int]    `json:"numa_node"`
	MIG               Fact[MIG]    `json:"mig"`     // unknown on cards without it
	NVLinks           Fact[int]    `json:"nvlinks"` // active links, to GPUs or to switches
	Peers             []Peer       `json:"peers"`
}

// MIG is the state of a GPU's partitioning into isolated instances.
type MIG struct {
	Enabled   bool                `json:"enabled"`
	Pending   bool                `json:"pending"` // what Enabled will be after a reset
	Instances Fact[[]MIGInstance] `json:"instances"`
}

// A MIGInstance is one part of a GPU.
type MIGInstance struct {
	Slices Fact[int]   `json:"slices"`
	Memory Fact[Bytes] `json:"memory_bytes"`
}

// A Peer tells how a GPU reaches another in the same machine.
type Peer struct {
	Index int `json:"index"`

	// PCIe is the nearest thing that the two share: "board", "switch",
	// "switches", "host-bridge", "numa-node" or "system".
	PCIe Fact[string] `json:"pcie"`

	// NVLinks counts the direct links. Those through a switch are not direct.
	NVLinks Fact[int] `json:"nvlinks"`
}
