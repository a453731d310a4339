package yarn

import (
	"math"
	"strconv"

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
