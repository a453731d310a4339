package drf

import (
	"errors"

	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/drf/drfref"
)

// sortCluster is the operation of drf-sort-10000, on the jobs of a ledger as it opens.
func sortCluster(ledgers []drfref.LedgerIn) (family.Setup, error) {
	if len(ledgers) != 1 || len(ledgers[0].Jobs) == 0 {
		return nil, errors.New("want one case, which has jobs")
	}
	in := ledgers[0]
	all := newJobs(sum(in.Nodes...), len(in.Jobs), func(job int) resources { return openingHolding(in.Jobs[job]) })
	return sortOp.On(family.Given(all)), nil
}
