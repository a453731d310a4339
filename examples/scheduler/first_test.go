//go:build guide

// The guide's first test is meant to fail. Run it with go test -tags guide.

package scheduler

import (
	"testing"

	"github.com/schedkern/schedkern/props"
)

func TestCompareJobs(t *testing.T) {
	props.Test(t, props.Comparator[Job]{Compare: CompareJobs})
}
