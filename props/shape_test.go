package props

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/internal/engine"
	"github.com/schedkern/schedkern/props/draw"
)

// everyAmount draws one model of each kind, and returns all the amounts in them.
func everyAmount(sh Shape, s *draw.Source) (amounts []int64, overfull bool) {
	u, a, o, b, p := sh.Usage(s), sh.Admission(s), sh.Offer(s), sh.Batch(s), sh.Preemption(s)
	for _, err := range []error{u.validate(), a.validate(), o.validate(), b.validate(), p.validate(), sh.Pools(s).validate()} {
		if err != nil {
			panic(err)
		}
	}
	running := Resources{}
	for _, task := range p.Tasks {
		running.subtract(task.Request)
	}
	for _, amount := range running {
		amounts = append(amounts, -amount)
	}
	for _, r := range []Resources{u.Used, u.Total, sh.raised(s, u.Used, u.Total), o.Request, o.Node.Used, p.Capacity, p.Preemptor.Request} {
		amounts = append(amounts, r.largest())
	}
	for _, q := range sh.Pool(s).Queues {
		amounts = append(amounts, q.Demand, q.Guarantee, q.Limit)
	}
	held, _ := a.sums()
	overfull = held > a.Limit || !surelyFits(nil, o.Node.Free()) || !surelyFits(nil, p.Free()) || !surelyFits(u.Used, u.Total)
	return append(amounts, a.Limit, a.Asked), overfull
}

func TestShapesAreKept(t *testing.T) {
	for _, sh := range []Shape{{Max: 1, MaxItems: 1}, {Max: 100, NoOverfull: true}, {Max: math.MaxInt32}, {Max: math.MaxInt64, NoOverfull: true}} {
		var largest int64
		for c := range (engine.Cases{Count: 300}).All() {
			amounts, overfull := everyAmount(sh, c.Source())
			if largest = max(largest, slices.Max(amounts)); slices.Min(amounts) < 0 || (overfull && sh.NoOverfull) {
				t.Fatalf("%+v: amounts %v, over-full %v", sh, amounts, overfull)
			}
		}
		if largest != sh.Max {
			t.Errorf("%+v: the largest amount is %d", sh, largest)
		}
	}
}

func TestDocsStateEveryLaw(t *testing.T) {
	page, err := os.ReadFile("../docs/laws.md")
	if err != nil {
		t.Fatal(err)
	}
	for law := range lawTexts {
		kind := map[bool]string{false: "default", true: "claim"}[law.IsClaim()]
		if row := fmt.Sprintf("| `%s` | %s | %s |", law, kind, law.Statement()); !strings.Contains(string(page), row) {
			t.Errorf("docs/laws.md lacks the row\n%s", row)
		}
	}
}
