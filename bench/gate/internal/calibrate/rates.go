package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schedkern/schedkern/bench/gate/internal/trial"
	"github.com/schedkern/schedkern/results"
)

// A count holds one method's answers to one kind of change.
type count struct{ alarms, faster, inconclusive int }

// A rate holds both methods' answers to one kind of change.
type rate struct {
	trials          int
	gate, benchstat count
	spent           time.Duration // by the gate
}

type rates map[change]rate

func (r rates) add(c change, gate *trial.Result, benchstat results.Row) {
	sum := r[c]
	sum.trials++
	sum.gate.add(c, gate.Row)
	sum.benchstat.add(c, benchstat)
	sum.spent += gate.Spent
	r[c] = sum
}

// add counts any alarm against a harmless change, but only the right alarm for
// a harmful one.
func (n *count) add(c change, row results.Row) {
	switch {
	case row.MoreAllocs && c.extraRounds == 0, row.Verdict == results.Slower && !c.allocates:
		n.alarms++
	case row.Verdict == results.Faster:
		n.faster++
	case row.Verdict == results.Inconclusive:
		n.inconclusive++
	}
}

// write prints the rates as a Markdown table.
func (r rates) write(w io.Writer) error {
	var table strings.Builder
	table.WriteString("| change | trials | gate: alarms | faster | inconclusive | seconds a trial | benchstat: alarms | faster |\n")
	table.WriteString("| --- | --: | --: | --: | --: | --: | --: | --: |\n")
	for _, c := range changes {
		if n := r[c]; n.trials > 0 {
			fmt.Fprintf(&table, "| %s | %d | %d | %d | %d | %.1f | %d | %d |\n", c.name, n.trials,
				n.gate.alarms, n.gate.faster, n.gate.inconclusive, n.spent.Seconds()/float64(n.trials),
				n.benchstat.alarms, n.benchstat.faster)
		}
	}
	_, err := io.WriteString(w, table.String())
	return err
}

// check holds the gate to its targets.
func (r rates) check() error {
	switch {
	case 300*r[harmless].gate.alarms > r[harmless].trials:
		return fmt.Errorf("%w: more than 1 false alarm in 300", errMissed)
	case r[harmless].trials > 0 && 100*r[harmless].gate.inconclusive >= 15*r[harmless].trials:
		return fmt.Errorf("%w: 15 or more in 100 harmless changes inconclusive", errMissed)
	case 100*r[slower5].gate.alarms < 90*r[slower5].trials:
		return fmt.Errorf("%w: fewer than 90 in 100 slowdowns of 5%% caught", errMissed)
	case 100*r[slower10].gate.alarms < 90*r[slower10].trials:
		return fmt.Errorf("%w: fewer than 90 in 100 slowdowns of 10%% caught", errMissed)
	case r[allocation].gate.alarms < r[allocation].trials:
		return fmt.Errorf("%w: a new allocation was not caught", errMissed)
	}
	return nil
}
