package stream

// ReplayV1 is [Replay] for the choices in a saved failure of version 1. Such a
// file holds no value, so generators must go on reading it as they did then.
func ReplayV1(choices []uint64) *Stream {
	s := Replay(choices)
	s.v1 = true
	return s
}

// V1 reports whether the stream stems from [ReplayV1].
func (s *Stream) V1() bool { return s.v1 }

// Replay is like the function [Replay], but keeps the version of s.
func (s *Stream) Replay(choices []uint64) *Stream {
	replayed := Replay(choices)
	replayed.v1 = s.v1
	return replayed
}

// Random is like Random(seed, "", 0), but keeps the version of s.
func (s *Stream) Random(seed uint64) *Stream {
	random := Random(seed, "", 0)
	random.v1 = s.v1
	return random
}
