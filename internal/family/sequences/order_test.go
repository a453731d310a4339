package sequences

import (
	"maps"
	"slices"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/schedkern/schedkern/kernels/order"
)

type heapCall struct {
	Method string
	Index  int
	Key    uint64
}

// The model is a map from index to key.
func TestHeap(t *testing.T) {
	const room = 20
	follow(t, "Heap", fields{
		"Method": methods("Reset", "Set", "Set", "Set", "Remove", "RemoveMin"),
		"Index":  gen.IntRange(0, room-1),
		"Key":    gen.UInt64Range(0, 9),
	}, func(int) func(heapCall) error {
		heap, keys := new(order.Heap), map[int]uint64{}
		heap.Reset(room)
		return func(c heapCall) error {
			switch c.Method {
			case "Set":
				heap.Set(c.Index, c.Key)
				keys[c.Index] = c.Key
			case "RemoveMin":
				c.Index = max(heap.Min(), 0)
				fallthrough
			case "Remove":
				heap.Remove(c.Index)
				delete(keys, c.Index)
			case "Reset":
				heap.Reset(room)
				clear(keys)
			}
			least := -1
			for _, i := range slices.Sorted(maps.Keys(keys)) {
				if least < 0 || keys[i] < keys[least] {
					least = i
				}
			}
			return same([]int{heap.Min(), heap.Len()}, []int{least, len(keys)})
		}
	})
}
