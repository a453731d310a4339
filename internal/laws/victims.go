package laws

import "fmt"

// A Room is what a node has free for a preemptor. Schedulers disagree on some
// nodes that are over-full, so there may be no shortage and yet no sure fit.
type Room interface {
	Shortage() error // what the preemptor lacks, if anything
	Fits() bool
	String() string
}

// Sufficient is the law that the victims leave room for the preemptor.
func Sufficient(left Room) error {
	if err := left.Shortage(); err != nil {
		return fmt.Errorf("they are evicted in vain: with them gone, %w", err)
	}
	return nil
}

// Minimal is the law that no victim can be put back. sparing returns the room
// that all the other victims leave.
func Minimal[Victim any](victims []Victim, sparing func(Victim) Room) error {
	for _, victim := range victims {
		if room := sparing(victim); room.Fits() {
			return fmt.Errorf("%#v can be put back: the request fits in the %v that is then free", victim, room)
		}
	}
	return nil
}
