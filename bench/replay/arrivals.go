package replay

import (
	"fmt"
	"math/bits"
	"math/rand"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/kernels"
)

// drawArrivals returns the pods that arrive, as positions in pods, and each
// node's rank. It spends r's draws exactly as the paper's simulator does, which
// loses one to a debug message and ten to the timeouts of a background client.
func drawArrivals(r *rand.Rand, pods []trace.Pod, nodes int, limit int64) (queue []int32, ranks []int, err error) {
	r.Int63()
	var demand int64
	queue = make([]int32, len(pods))
	for i, p := range pods {
		queue[i] = int32(i)
		demand += int64(p.Demand())
	}
	r.Shuffle(len(queue), func(i, j int) { queue[i], queue[j] = queue[j], queue[i] })
	if demand > limit {
		queue = thin(r, queue, pods, demand-limit)
	} else if demand < limit {
		if queue, err = pad(r, queue, pods, limit-demand); err != nil {
			return nil, nil, err
		}
	}
	for range 10 {
		r.Int63()
	}
	return queue, r.Perm(nodes), nil
}

// pad appends copies of pods until one would pass the limit. Like the simulator
// it tests one GPU's share only, so a pod of several GPUs can overshoot.
func pad(r *rand.Rand, queue []int32, pods []trace.Pod, short int64) ([]int32, error) {
	for len(queue) <= kernels.MaxItems {
		i := r.Intn(len(pods))
		if int64(pods[i].Milli) > short {
			return queue, nil
		}
		queue = append(queue, int32(i))
		short -= int64(pods[i].Demand())
	}
	return nil, fmt.Errorf("%w: the load takes more than MaxItems (%d) arrivals", kernels.ErrTooLarge, kernels.MaxItems)
}

// thin deletes pods at random positions until the excess is gone. A Fenwick tree
// of the survivors finds a position without moving those after it.
func thin(r *rand.Rand, queue []int32, pods []trace.Pod, excess int64) []int32 {
	survivors := make([]int, len(queue)+1)
	for i := range survivors {
		survivors[i] = i & -i
	}
	for left := len(queue); excess > 0; left-- {
		at, skip := 0, r.Intn(left)
		for step := 1 << bits.Len(uint(len(queue))); step > 0; step /= 2 {
			switch next := at + step; {
			case next >= len(survivors):
			case survivors[next] <= skip:
				at, skip = next, skip-survivors[next]
			default:
				survivors[next]-- // this range holds the pod
			}
		}
		excess -= int64(pods[queue[at]].Demand())
		queue[at] = -1
	}
	kept := queue[:0]
	for _, pod := range queue {
		if pod >= 0 {
			kept = append(kept, pod)
		}
	}
	return kept
}
