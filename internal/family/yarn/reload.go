package yarn

import (
	"github.com/schedkern/schedkern/internal/family"
	"github.com/schedkern/schedkern/kernels/yarn"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

// A reloadDriver builds from the reference's records, and adds them one call at a time.
type reloadDriver struct{ fastDriver }

func newReloadDriver(t traffic) driver { return &reloadDriver{fastDriver{traffic: t}} }

func (d *reloadDriver) build() error {
	q, apps := &d.queue, d.apps
	err := q.Load(yarn.Policy{SizeBasedWeight: d.sizeBasedWeight}, len(apps), func(i int) (used, pending int64, s yarn.Submission, err error) {
		a := &apps[i]
		return a.Used, a.Pending, yarn.Submission{Start: a.Start, Cluster: a.Cluster, Seq: a.Seq}, nil
	})
	for i := 0; i < len(apps) && err == nil; i++ {
		err = q.Add(i)
	}
	d.head = q.Head()
	return err
}

func reloadComparisons(s scenario) (family.Op, error) {
	apps, p := s.traffic().apps, new(pairing)
	policy := yarn.Policy{SizeBasedWeight: true}
	return p.op(func() error {
		i, j := p.pair()
		a, b := yarn.App(apps[i].App), yarn.App(apps[j].App)
		if err := a.Check(); err != nil {
			return err
		}
		if err := b.Check(); err != nil {
			return err
		}
		p.sum += policy.Compare(&a, &b)
		return nil
	}), nil
}

func readApps(s scenario) func() float64 {
	apps := s.traffic().apps
	return func() float64 {
		var sum int64
		for i := range apps {
			sum += sumOf(&apps[i].App)
		}
		return float64(sum)
	}
}

func readPairs(s scenario) func() float64 {
	apps, p := s.traffic().apps, new(pairing)
	return func() float64 {
		a, b := p.pair()
		return float64(sumOf(&apps[a].App) + sumOf(&apps[b].App))
	}
}

func sumOf(a *yarnref.App) int64 { return a.Used + a.Pending + a.Start + a.Cluster + a.Seq }
