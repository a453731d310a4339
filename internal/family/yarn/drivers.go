package yarn

import (
	"slices"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/yarn"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

// A driver puts traffic through one version of the queue. Its two operations are
// the timed ones, and each ends by taking the head.
type driver interface {
	build() error  // empties the queue, and adds every application
	update() error // applies the next update
	lastHead() string
	order() []string
}

type fastDriver struct {
	traffic
	queue *yarn.Queue
	all   []int // the index of every application
}

func newFastDriver(t traffic) (driver, error) {
	q, err := newFastQueue(t.sizeBasedWeight, t.apps)
	return &fastDriver{t, q, lists.Indices(len(t.apps))}, err
}

func (d *fastDriver) build() error {
	q := d.queue
	q.Reset()
	err := q.Add(d.all...)
	d.head = q.Head()
	return err
}

func (d *fastDriver) update() error {
	i := d.nextApp()
	used, pending, err := d.queue.Memory(i)
	if err == nil {
		err = d.queue.Update(i, d.nextUsed(used), pending)
	}
	d.head = d.queue.Head()
	return err
}

func (d *fastDriver) order() []string { return idsOf(d.apps, d.queue.AppendOrder(nil)) }

type referenceDriver struct {
	traffic
	queue   *yarnref.Queue
	indices map[string]int
	used    []int64
}

func newReferenceDriver(t traffic) (driver, error) {
	q, err := yarnref.NewQueue(t.sizeBasedWeight, t.apps)
	d := &referenceDriver{traffic: t, queue: q, indices: map[string]int{}}
	for i, app := range t.apps {
		d.indices[app.ID], d.used = i, append(d.used, app.Used)
	}
	return d, err
}

func (d *referenceDriver) build() error {
	d.queue.Reset()
	for _, app := range d.apps {
		if err := d.queue.Apply(yarnref.Add, app.ID, nil, nil); err != nil {
			return err
		}
	}
	d.takeHead()
	return nil
}

func (d *referenceDriver) update() error {
	i := d.nextApp()
	d.used[i] = d.nextUsed(d.used[i])
	err := d.queue.Apply(yarnref.Allocated, d.apps[i].ID, &d.used[i], nil)
	d.takeHead()
	return err
}

func (d *referenceDriver) takeHead() {
	for id := range d.queue.Read() {
		d.head = d.indices[id]
		break
	}
}

func (d *referenceDriver) order() []string { return slices.Collect(d.queue.Read()) }
