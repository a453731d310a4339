package hwprofile

import (
	"fmt"
	"slices"
	"strings"
)

// A Line is one topic of a profile, in words.
type Line struct{ Topic, Text string }

// Summary describes p for people, a topic to a line.
func (p *Profile) Summary() []Line {
	cpu := &p.CPU
	name := Line{"CPU", cpu.name()}
	cores := Line{"Cores", fmt.Sprintf("%v physical, %v logical, limit %v", cpu.Cores, cpu.Threads, cpu.Limit)}
	memory := Line{"Memory", p.Memory.String()}
	lines := []Line{
		name, cores,
		{"Caches", fmt.Sprintf("L1 %v, L2 %v, L3 %v", cpu.Caches.L1, cpu.Caches.L2, cpu.Caches.L3)},
		memory,
		{"Paths", fmt.Sprintf("%s (%s/%s)", strings.Join(cpu.Paths, ", "), p.OS, p.Arch)},
	}
	if p.Source != "" {
		lines = []Line{{"Source", p.Source}, name, cores, memory}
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
	for i := range p.GPUs {
		g := &p.GPUs[i]
		topic := fmt.Sprint("GPU ", g.Index)
		lines = append(lines, Line{topic, g.summary()})
		if len(g.Peers) > 0 {
			lines = append(lines, Line{topic + " peers", p.peers(g)})
		}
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

func (g *GPU) summary() string {
	if g.Lost {
		return "lost: it does not answer, and is not usable"
	}
	return fmt.Sprintf("%v, memory %v, compute %v, PCIe generation %v, lanes %v, NVLinks %v, MIG %v",
		g.Model, g.Memory, g.ComputeCapability, g.PCIeGeneration, g.PCIeLanes, g.NVLinks, g.MIG)
}

// peers lists together the peers that g reaches in the same way through NVLink.
func (p *Profile) peers(g *GPU) string {
	var text strings.Builder
	for i, peer := range g.Peers {
		switch way := p.Link(g, peer); {
		case i+1 == len(g.Peers):
			fmt.Fprintf(&text, "%d by %s", peer.Index, way)
		case strings.HasPrefix(way, "PCIe") || way != p.Link(g, g.Peers[i+1]):
			fmt.Fprintf(&text, "%d by %s, ", peer.Index, way)
		default:
			fmt.Fprintf(&text, "%d, ", peer.Index)
		}
	}
	return text.String()
}

// Link names the fastest way from one of p's GPUs to a peer of it: "2 NVLinks",
// "NVSwitch ×12" (12 links) or "PCIe (host-bridge)".
func (p *Profile) Link(g *GPU, to Peer) string {
	switch {
	case to.NVSwitchLinks.Value > to.NVLinks.Value:
		return fmt.Sprintf("NVSwitch ×%v", to.NVSwitchLinks)
	case to.NVLinks.Value > 0:
		return fmt.Sprintf("%v NVLinks", to.NVLinks)
	}
	// An old driver or profile does not say where links that reach no GPU end.
	unexplained := func(g GPU) bool {
		links := g.NVLinks.Value
		for _, peer := range g.Peers {
			links -= peer.NVLinks.Value
		}
		return links > 0
	}
	if !to.NVSwitchLinks.Known && unexplained(*g) && slices.ContainsFunc(p.GPUs, func(other GPU) bool { return other.Index == to.Index && unexplained(other) }) {
		return fmt.Sprintf("PCIe (%v) and perhaps NVSwitch", to.PCIe)
	}
	return fmt.Sprintf("PCIe (%v)", to.PCIe)
}

// String returns "off", or "on" with the instances.
func (m MIG) String() string {
	switch {
	case !m.Enabled:
		return "off"
	case len(m.Instances.Value) == 0:
		return "on"
	}
	var groups []string // of equal neighbours
	for rest := m.Instances.Value; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0] {
			n++
		}
		text := rest[0].summary()
		if n > 1 {
			text = fmt.Sprintf("%d × %s", n, text)
		}
		groups, rest = append(groups, text), rest[n:]
	}
	return "on (" + strings.Join(groups, ", ") + ")"
}

func (i MIGInstance) summary() string {
	text := i.Memory.String()
	if i.Slices.Known {
		text = fmt.Sprintf("%v slices with %s", i.Slices, text)
	}
	if i.ComputeInstances.Value > 1 {
		text += fmt.Sprintf(" shared by %v compute instances", i.ComputeInstances)
	}
	return text
}

func join[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}
