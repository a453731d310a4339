package apex

import (
	"hash/maphash"
	"math/bits"

	"github.com/schedkern/schedkern/internal/scratch"
)

// A nameTable numbers names from 0, by linear probing. Unlike a map's, its memory
// depends on its size alone, so that filling it again never allocates.
type nameTable struct {
	names []string
	slots []uint32 // a number plus 1, or 0; at most half are in use
}

var nameSeed = maphash.MakeSeed()

// reset empties the table, and makes room for n names.
func (t *nameTable) reset(n int) {
	t.names, t.slots = t.names[:0], scratch.Zeroed(t.slots, 4<<bits.Len(uint(n)))
}

// slotOf returns the slot that holds a name, or else the free one where it belongs.
func (t *nameTable) slotOf(name string) *uint32 {
	for at := maphash.String(nameSeed, name); ; at++ {
		if slot := &t.slots[at&uint64(len(t.slots)-1)]; *slot == 0 || t.names[*slot-1] == name {
			return slot
		}
	}
}

// find returns the number of a name, or -1.
func (t *nameTable) find(name string) int {
	if len(t.names) == 0 {
		return -1
	}
	return int(*t.slotOf(name)) - 1
}

// intern returns the number of a name, and whether it is new.
func (t *nameTable) intern(name string) (number int, isNew bool) {
	if 2*len(t.names) >= len(t.slots) {
		t.grow()
	}
	slot := t.slotOf(name)
	if isNew = *slot == 0; isNew {
		t.names = append(t.names, name)
		*slot = uint32(len(t.names))
	}
	return int(*slot) - 1, isNew
}

func (t *nameTable) grow() {
	names := t.names
	t.reset(len(names))
	for _, name := range names {
		t.intern(name)
	}
}
