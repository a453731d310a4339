package kube

import "cmp"

// Importance is what ranks a pod. The higher priority is more important, and at
// equal priority the earlier start. A pod that has not started is later than any.
type Importance struct {
	Priority int32
	Started  bool
	Start    int64 // in any unit; ignored unless Started
}

func (i Importance) startsBefore(other Importance) bool {
	return i.Started && (!other.Started || i.Start < other.Start)
}

func (i Importance) exceeds(other Importance) bool {
	return i.Priority > other.Priority || i.Priority == other.Priority && i.startsBefore(other)
}

// unsigned returns priority + 2³¹.
func unsigned(priority int32) uint64 { return uint64(uint32(priority) ^ 1<<31) }

// compare puts the more important of two pods first, and of equals the first listed.
func (n *Node) compare(a, b int) int {
	switch {
	case n.pods[a].exceeds(n.pods[b]):
		return -1
	case n.pods[b].exceeds(n.pods[a]):
		return 1
	}
	return cmp.Compare(a, b)
}

// appendMerged merges two lists of pods in order of importance. On a tie, a goes first.
func (n *Node) appendMerged(dst, a, b []int) []int {
	for len(a) > 0 && len(b) > 0 {
		if n.pods[b[0]].exceeds(n.pods[a[0]]) {
			dst, b = append(dst, b[0]), b[1:]
		} else {
			dst, a = append(dst, a[0]), a[1:]
		}
	}
	return append(append(dst, a...), b...)
}
