package figures_test

import (
	"testing"

	"github.com/schedkern/schedkern/internal/present/figures"
)

func TestTableAlignsNamesLeftAndFiguresRight(t *testing.T) {
	table := figures.Table{
		Title: "Speed", Headings: []string{"workload", "fast", "speed-up"},
		Rows: [][]string{{"größe-1k", "12.5 µs", "3×"}, {"a", "1 ns", ""}},
	}
	const want = "" +
		"Speed        fast  speed-up\n" +
		"--------  -------  --------\n" +
		"größe-1k  12.5 µs        3×\n" +
		"a            1 ns          \n"
	if got := table.String(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
