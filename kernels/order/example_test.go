package order_test

import (
	"fmt"

	"github.com/schedkern/schedkern/kernels/order"
)

func ExampleSorter() {
	var keys []uint64
	for _, share := range []float64{0.5, 0.125, 0.5, 0} {
		keys = append(keys, order.FloatKey(share))
	}
	var sorter order.Sorter
	fmt.Println(sorter.AppendSorted(nil, keys))
	// Output: [3 1 0 2]
}

func ExampleHeap() {
	var heap order.Heap
	heap.Reset(3)
	heap.Set(0, 30)
	heap.Set(1, 10)
	heap.Set(2, 20)
	fmt.Println(heap.Min())
	heap.Set(1, 40)
	fmt.Println(heap.Min())
	// Output:
	// 1
	// 2
}
