package trial

import (
	"context"
	"strings"

	"github.com/schedkern/schedkern/internal/benchstats"
	"github.com/schedkern/schedkern/results"
)

// probeAllocs runs one longer pair as soon as the work side seems to allocate
// more. At the verdict there may be no layout or time left for it.
func (t *trial) probeAllocs(ctx context.Context, layout int) error {
	if t.longPair != nil || len(t.pairs) < MinLayouts || !t.grew(t.allocsUnit()) {
		return nil
	}
	long, err := t.runPair(ctx, layout, min(t.iterations, maxIterations/longer)*longer)
	if err == nil {
		t.longPair = &long
	}
	return err
}

// judgeAllocs marks the row if the work side allocates more for each operation.
func (t *trial) judgeAllocs(row *results.Row) {
	unit := t.allocsUnit()
	row.MoreAllocs = t.grew(unit) && t.steady(unit)
	if row.MoreAllocs && unit == results.BytesPerOp {
		row.Note = strings.TrimSuffix("allocates in some operations; "+row.Note, "; ")
	}
}

// allocsUnit returns the unit to judge. The count is rounded down, so an allocation
// in every tenth operation shows only in the bytes. They are telling if the base has none.
func (t *trial) allocsUnit() string {
	if bytes, _ := t.runs[base].Median(results.BytesPerOp); bytes == 0 && !t.grew(results.AllocsPerOp) {
		return results.BytesPerOp
	}
	return results.AllocsPerOp
}

func (t *trial) grew(unit string) bool {
	return benchstats.Grew(t.runs[base].Values(unit), t.runs[work].Values(unit), t.Alpha)
}

// steady reports whether the work side's excess survives a longer run. Scratch
// memory that is allocated once is spread thinner, and does not. If the time limit
// cut that run short, the excess stands.
func (t *trial) steady(unit string) bool {
	before, _ := t.runs[base].Median(unit)
	after, _ := t.runs[work].Median(unit)
	long := t.longPair
	return long == nil || long.runs[work].Values[unit]-long.runs[base].Values[unit] >= (after-before)/2
}
