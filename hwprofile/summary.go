package hwprofile

import (
	"fmt"
	"strings"
)

// A Line is one topic of a profile, in words.
type Line struct{ Topic, Text string }

// Summary describes p for people, a topic to a line.
func (p *Profile) Summary() []Line {
	cpu := &p.CPU
	lines := []Line{
		{"CPU", cpu.name()},
		{"Cores", fmt.Sprintf("%v physical, %v logical, limit %v", cpu.Cores, cpu.Threads, cpu.Limit)},
		{"Caches", fmt.Sprintf("L1 %v, L2 %v, L3 %v", cpu.Caches.L1, cpu.Caches.L2, cpu.Caches.L3)},
		{"Memory", p.Memory.String()},
		{"Paths", fmt.Sprintf("%s (%s/%s)", strings.Join(cpu.Paths, ", "), p.OS, p.Arch)},
	}
	if c := p.Ceilings; c != nil {
		lines = append(lines,
			Line{"Clock", fmt.Sprintf("%.2f GHz, measured", c.ClockGHz)},
			Line{"Division", c.Division.list("%s %.2f") + " per ns"},
			Line{"Arithmetic", c.Arithmetic.list("%s %.1f") + " per ns"},
			Line{"Bandwidth", c.Bandwidth.list("%s %.0f") + " GB/s"})
	}
	if len(p.GPUs) == 0 {
		return append(lines, Line{"GPUs", "none (" + p.NoGPU + ")"})
	}
	lines = append(lines, Line{"GPUs", fmt.Sprintf("%d, driver %v, CUDA %v", len(p.GPUs), p.Driver, p.CUDA)})
	for _, g := range p.GPUs {
		lines = append(lines, g.summary()...)
	}
	return lines
}

// String returns the summary as aligned lines of text.
func (p *Profile) String() string {
	var b strings.Builder
	for _, l := range p.Summary() {
		fmt.Fprintf(&b, "%-12s %s\n", l.Topic, l.Text)
	}
	return b.String()
}

func (c *CPU) name() string {
	name := c.Model.String()
	if c.Family.Known {
		name += fmt.Sprintf(" (family %v, model %v)", c.Family, c.ModelNumber)
	}
	if c.Virtual.Value {
		name += ", virtual"
	}
	return name
}

func (rates Rates) list(format string) string {
	return join(rates, func(r Rate) string { return fmt.Sprintf(format, r.Name, r.PerNs) })
}

func (g *GPU) summary() []Line {
	topic := fmt.Sprint("GPU ", g.Index)
	lines := []Line{{topic, fmt.Sprintf("%v, memory %v, compute %v, PCIe generation %v, lanes %v, NVLinks %v, MIG %v",
		g.Model, g.Memory, g.ComputeCapability, g.PCIeGeneration, g.PCIeLanes, g.NVLinks, g.MIG)}}
	if len(g.Peers) > 0 {
		lines = append(lines, Line{topic + " peers", join(g.Peers, Peer.summary)})
	}
	return lines
}

func (p Peer) summary() string {
	if p.NVLinks.Value > 0 {
		return fmt.Sprintf("%d by %v NVLinks", p.Index, p.NVLinks)
	}
	return fmt.Sprintf("%d by PCIe (%v)", p.Index, p.PCIe)
}

// String returns "off", or "on" with the instances.
func (m MIG) String() string {
	switch {
	case !m.Enabled:
		return "off"
	case len(m.Instances.Value) == 0:
		return "on"
	}
	return "on (" + join(m.Instances.Value, func(i MIGInstance) string {
		return fmt.Sprintf("%v slices with %v", i.Slices, i.Memory)
	}) + ")"
}

func join[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}
