package main

import (
	"bytes"
	_ "embed"
	"html/template"
	"slices"

	"github.com/schedkern/schedkern/internal/files/atomicfile"
)

//go:embed page.html
var pageSource string

// writePage writes one page that has no script and loads nothing.
func writePage(path string, a *gpusAnswer) error {
	page, err := template.New("page").Funcs(template.FuncMap{"number": number, "boxes": boxesOf}).Parse(pageSource)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := page.Execute(&text, a); err != nil {
		return err
	}
	return atomicfile.Write(path, text.Bytes())
}

// A box draws one device.
type box struct {
	GPUs           float64
	Used, Stranded float64 // percentages of it
}

// boxesOf returns a node's devices, the fullest of each pool first. Fragmentation
// is an average over the usual pods, and belongs to no one device, so it is drawn
// on those that have the least free.
func boxesOf(n nodeUsage) (boxes []box) {
	for i, pool := range n.report.Pools {
		var free []float64
		for _, d := range pool.Devices {
			free = append(free, d.Free())
		}
		slices.Sort(free)
		left := n.report.Stranded[i] / pool.Size
		for _, f := range free {
			stranded := min(f, left)
			left -= stranded
			boxes = append(boxes, box{rounded(pool.Size, 3), rounded(100*(1-f), 0), rounded(100*stranded, 0)})
		}
	}
	return boxes
}
