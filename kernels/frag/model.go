package frag

import "hash/maphash"

// A modelKey stands for the name of a kind of GPU, so that two compare in one
// instruction. A short name is its own key. A longer one is hashed, and names
// with equal hashes must still be compared. The empty name has the key 0.
//
// Interning the names would spare that, but it takes longer than all the rest of
// loading a node, and allocates.
type modelKey uint64

const hashedKey modelKey = 1 << 63

var modelSeed = maphash.MakeSeed()

func keyOf(name string) modelKey {
	// The first and the last bytes may overlap, but with the length they tell all.
	switch n := len(name); {
	case n == 0:
		return 0
	case n < 4:
		return modelKey(n)<<56 | modelKey(name[0]) | modelKey(name[n/2])<<8 | modelKey(name[n-1])<<16
	case n < 8:
		return modelKey(n)<<56 | fourBytes(name) | fourBytes(name[n-4:])<<(8*(n-4)&63)
	}
	return modelKey(maphash.String(modelSeed, name)) | hashedKey
}

func fourBytes(s string) modelKey {
	return modelKey(s[0]) | modelKey(s[1])<<8 | modelKey(s[2])<<16 | modelKey(s[3])<<24
}

func (k modelKey) hashed() bool { return k >= hashedKey }
