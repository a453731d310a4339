package order_test

import (
	"testing"

	"github.com/schedkern/schedkern/kernels/order"
	"github.com/schedkern/schedkern/props"
	"github.com/schedkern/schedkern/props/ranking"
)

func TestSortSuite(t *testing.T) {
	type item struct {
		Key  int64
		Rest uint8
	}
	var sorter order.Sorter
	for name, sorted := range map[string]func(keys []uint64) []int{
		"Sorter": func(keys []uint64) []int { return sorter.AppendSorted(nil, keys) },
		"Heap": func(keys []uint64) (indices []int) {
			var heap order.Heap
			heap.Reset(len(keys))
			for i, key := range keys {
				heap.Set(i, key)
			}
			for ; heap.Len() > 0; heap.Remove(heap.Min()) {
				indices = append(indices, heap.Min())
			}
			return indices
		},
	} {
		t.Run(name, func(t *testing.T) {
			props.Test(t, ranking.Sort[item]{
				Order: func(items []item) ([]int, error) {
					var keys []uint64
					for _, it := range items {
						keys = append(keys, order.IntKey(it.Key))
					}
					return sorted(keys), nil
				},
				Keys:     []props.Key[item]{props.By(func(it item) int64 { return it.Key })},
				MaxItems: 130,
			}, props.Cases(200), props.Claim(ranking.SortStable))
		})
	}
}
