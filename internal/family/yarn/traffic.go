package yarn

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/schedkern/schedkern/internal/family/lists"
	"github.com/schedkern/schedkern/kernels/yarn"
	"github.com/schedkern/schedkern/kernels/yarn/yarnref"
)

// javaRandom is the generator specified for java.util.Random, from which the
// recorded workloads were drawn.
type javaRandom uint64

const javaMultiplier = 0x5DEECE66D

func newJavaRandom(seed uint64) javaRandom { return javaRandom(seed ^ javaMultiplier) }

// next returns 31 bits. The state is the low 48, which the others never affect.
func (r *javaRandom) next() uint32 {
	*r = *r*javaMultiplier + 11
	return uint32(*r>>17) & math.MaxInt32
}

// nextInt draws from 0 to n-1.
func (r *javaRandom) nextInt(n uint32) uint32 {
	bits := r.next()
	if n&(n-1) == 0 {
		return uint32(uint64(bits) * uint64(n) >> 31)
	}
	for bits-bits%n+(n-1) > math.MaxInt32 {
		bits = r.next()
	}
	return bits % n
}

// memory draws from 1 to 256 GB, in MB.
func (r *javaRandom) memory() int64 { return 1024 * int64(1+r.next()>>23) }

// A traffic is a queue's applications and the endless stream of their updates.
type traffic struct {
	sizeBasedWeight bool
	apps            []yarnref.NamedApp
	random          javaRandom

	// atHead gives more memory to the head each time, as a scheduler does,
	// instead of a new amount to any application.
	atHead bool
	head   int // after the last operation
}

// newTraffic follows the recipe of the recorded workloads, which have 10,000 applications.
func newTraffic(n int, sizeBasedWeight, atHead bool) traffic {
	t := traffic{sizeBasedWeight: sizeBasedWeight, atHead: atHead, apps: make([]yarnref.NamedApp, n), random: newJavaRandom(1)}
	for i := range t.apps {
		t.apps[i] = yarnref.NamedApp{ID: "application_1_" + strconv.Itoa(i), App: yarnref.App{
			Used:    t.random.memory(),
			Pending: 1024 * int64(t.random.nextInt(1024)),
			Start:   1_700_000_000_000 + 1000*int64(i),
			Cluster: 1,
			Seq:     int64(i),
		}}
	}
	return t
}

func (t *traffic) lastHead() string { return t.apps[t.head].ID }

// nextApp returns the application that the next update is for.
func (t *traffic) nextApp() int {
	if t.atHead {
		return t.head
	}
	return int(t.random.nextInt(uint32(len(t.apps))))
}

// nextUsed returns what that application holds after the update.
func (t *traffic) nextUsed(used int64) int64 {
	if !t.atHead {
		used = 0
	}
	return used + t.random.memory()
}

// A driver puts traffic through one version of the queue. Its two operations are
// the timed ones, and each ends by taking the head.
type driver interface {
	build() error  // makes a new queue, and adds every application
	update() error // applies the next update
	lastHead() string
	order() []string
}

type fastDriver struct {
	traffic
	queue   yarn.Queue
	records []yarn.App
	indices []int // of every application
}

func newFastDriver(t traffic) driver {
	return &fastDriver{traffic: t, records: fastApps(t.apps), indices: lists.Indices(len(t.apps))}
}

func (d *fastDriver) build() error {
	q, apps := &d.queue, d.records
	err := q.Load(yarn.Policy{SizeBasedWeight: d.sizeBasedWeight}, len(apps), func(i int) (used, pending int64, s yarn.Submission, err error) {
		a := &apps[i]
		return a.Used, a.Pending, yarn.Submission{Start: a.Start, Cluster: a.Cluster, Seq: a.Seq}, nil
	})
	err = cmp.Or(err, q.Add(d.indices...))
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

func newReferenceDriver(t traffic) driver {
	d := &referenceDriver{traffic: t, indices: map[string]int{}}
	for i, app := range t.apps {
		d.indices[app.ID], d.used = i, append(d.used, app.Used)
	}
	return d
}

func (d *referenceDriver) build() (err error) {
	if d.queue, err = yarnref.NewQueue(d.sizeBasedWeight, d.apps); err != nil {
		return err
	}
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
