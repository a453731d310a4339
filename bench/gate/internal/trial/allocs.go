package trial

import (
	"context"
	"strings"

	"github.com/schedkern/schedkern/internal/benchstats"
	"github.com/schedkern/schedkern/results"
)

// judgeAllocs marks the row if the work side allocates more for each operation.
func (t *trial) judgeAllocs(ctx context.Context, row *results.Row) error {
	unit := results.AllocsPerOp
	// The count is rounded down, so an allocation in every tenth operation
	// shows only in the bytes. They are telling if the base has none.
	if bytes, _ := t.runs[base].Median(results.BytesPerOp); bytes == 0 && !t.grew(unit) {
		unit = results.BytesPerOp
	}
	if !t.grew(unit) {
		return nil
	}
	steady, err := t.steady(ctx, unit)
	row.MoreAllocs = steady
	if steady && unit == results.BytesPerOp {
		row.Note = strings.TrimSuffix("allocates in some operations; "+row.Note, "; ")
	}
	return err
}

func (t *trial) grew(unit string) bool {
	return benchstats.Grew(t.runs[base].Values(unit), t.runs[work].Values(unit), t.Alpha)
}

// steady reports whether the work side's excess survives a longer run. Scratch
// memory that is allocated once is spread thinner, and does not.
func (t *trial) steady(ctx context.Context, unit string) (bool, error) {
	long, err := t.runPair(ctx, 0, min(t.iterations, maxIterations/longer)*longer)
	if err != nil {
		return false, err
	}
	before, _ := t.runs[base].Median(unit)
	after, _ := t.runs[work].Median(unit)
	return long.runs[work].Values[unit]-long.runs[base].Values[unit] >= (after-before)/2, nil
}
