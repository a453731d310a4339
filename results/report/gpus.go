package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/schedkern/schedkern/hwprofile"
	"github.com/schedkern/schedkern/internal/present/page"
	"github.com/schedkern/schedkern/kernels"
)

func columns(titles ...string) []page.Column {
	all := make([]page.Column, len(titles))
	for i, title := range titles {
		all[i].Title = title
	}
	return all
}

// gpuTable has a row for each card.
func gpuTable(p *hwprofile.Profile) page.Table {
	table := page.Table{
		Caption: "GPUs",
		Columns: columns("GPU", "model", "memory", "devices", "compute", "PCIe gen", "lanes", "NUMA node", "NVLinks", "MIG"),
	}
	for i := range p.GPUs {
		g := &p.GPUs[i]
		var row []page.Cell
		for _, fact := range []fmt.Stringer{g.Model, g.Memory, g.Devices(), g.ComputeCapability, g.PCIeGeneration, g.PCIeLanes, g.NUMANode, g.NVLinks, g.MIG} {
			cell := page.Cell{Text: fact.String()}
			if cell.Text == "unknown" {
				cell.Tone = page.Muted
			}
			row = append(row, cell)
		}
		if g.Lost {
			row[0] = page.Cell{Text: "lost", Tone: page.Bad}
		}
		table.Rows = append(table.Rows, append(page.Cells(fmt.Sprint(g.Index)), row...))
	}
	return table
}

// linkTable has a row and a column for each card that has peers.
func linkTable(p *hwprofile.Profile) page.Table {
	gpus := slices.DeleteFunc(slices.Clone(p.GPUs), func(g hwprofile.GPU) bool { return len(g.Peers) == 0 })
	gpus = gpus[:min(len(gpus), kernels.MaxGPUs)]
	table := page.Table{Caption: "The fastest way between each two GPUs; ×N counts the links to shared switches", Columns: columns("from")}
	for _, from := range gpus {
		name := fmt.Sprint("GPU ", from.Index)
		table.Columns = append(table.Columns, page.Column{Title: name})
		row := page.Cells(name)
		for _, to := range gpus {
			var cell page.Cell
			if i := slices.IndexFunc(from.Peers, func(peer hwprofile.Peer) bool { return peer.Index == to.Index }); i >= 0 {
				if cell.Text = p.Link(&from, from.Peers[i]); !strings.HasPrefix(cell.Text, "PCIe") {
					cell.Tone = page.Good
				}
			}
			row = append(row, cell)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
