package order

import "slices"

// A Heap is a set of indices that knows the one with the least key; of equal
// keys, the lowest index. Any member's key can change in O(log n) time. The
// zero value has room for no index: call [Heap.Reset] first.
type Heap struct {
	items []item
	place []int // by index: one more than its position in items, or 0 if absent
}

// Reset empties the heap and makes room for the indices below n. No other
// method allocates.
func (h *Heap) Reset(n int) {
	h.items = slices.Grow(h.items[:0], n)
	h.place = slices.Grow(h.place[:0], n)[:n]
	clear(h.place)
}

// Len returns the number of members.
func (h *Heap) Len() int { return len(h.items) }

// Min returns the member with the least key, or -1 if there is none.
func (h *Heap) Min() int {
	if len(h.items) == 0 {
		return -1
	}
	return h.items[0].index
}

// Set gives index a key, and adds it if it is not a member.
func (h *Heap) Set(index int, key uint64) {
	hole := h.place[index] - 1
	if hole < 0 {
		hole = len(h.items)
		h.items = h.items[:hole+1]
	}
	h.fill(hole, item{key, index})
}

// Remove takes index out, if it is a member.
func (h *Heap) Remove(index int) {
	hole := h.place[index] - 1
	if hole < 0 {
		return
	}
	h.place[index] = 0
	end := len(h.items) - 1
	last := h.items[end]
	h.items = h.items[:end]
	if hole < end {
		h.fill(hole, last)
	}
}

// fill moves a hole up or down to where it belongs, and puts it there.
func (h *Heap) fill(hole int, it item) {
	for hole > 0 {
		parent := (hole - 1) / 2
		if !it.before(h.items[parent]) {
			break
		}
		h.put(hole, h.items[parent])
		hole = parent
	}
	for child := 2*hole + 1; child < len(h.items); child = 2*hole + 1 {
		if child+1 < len(h.items) && h.items[child+1].before(h.items[child]) {
			child++
		}
		if !h.items[child].before(it) {
			break
		}
		h.put(hole, h.items[child])
		hole = child
	}
	h.put(hole, it)
}

func (h *Heap) put(position int, it item) {
	h.items[position] = it
	h.place[it.index] = position + 1
}

func (a item) before(b item) bool {
	return a.key < b.key || a.key == b.key && a.index < b.index
}
