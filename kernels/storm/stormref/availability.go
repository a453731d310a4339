package stormref

import (
	"fmt"
	"slices"
)

// AvailabilityIn is the input of storm.availability.
type AvailabilityIn struct {
	Total     Resources `json:"total"`
	Available Resources `json:"available"`
}

// AvailabilityOut is the answer of storm.availability, in percent.
type AvailabilityOut struct {
	Average float64 `json:"average"`
	Minimum float64 `json:"minimum"`
}

// Availability says how much of the total one object makes up.
func Availability(in AvailabilityIn) (AvailabilityOut, error) {
	names, err := resourceOrder(in.Total, in.Available)
	if err != nil {
		return AvailabilityOut{}, err
	}
	if err := checkAmounts(in.Total); err != nil {
		return AvailabilityOut{}, err
	}
	for name, amount := range in.Available {
		if !finite(amount) || amount < 0 && !generic(name) {
			return AvailabilityOut{}, outOfRange("%v of %q is available", amount, name)
		}
	}
	for _, name := range names {
		if in.Available[name] > in.Total[name] {
			return AvailabilityOut{}, fmt.Errorf("%w: resource %q", ErrExceedsTotal, name)
		}
	}
	out := availability(names, in.Total, in.Available)
	if !finite(out.Average) || !finite(out.Minimum) {
		return AvailabilityOut{}, outOfRange("the percentage overflows")
	}
	return out, nil
}

func availability(names []string, total, available Resources) AvailabilityOut {
	var quotients []float64
	for _, name := range names {
		if total[name] != 0 {
			quotients = append(quotients, available[name]/total[name])
		}
	}
	if len(quotients) == 0 {
		return AvailabilityOut{Average: 100, Minimum: 100}
	}
	sum := 0.0
	for _, q := range quotients {
		sum += q
	}
	return AvailabilityOut{
		Average: sum * 100 / float64(len(quotients)),
		Minimum: slices.Min(quotients) * 100,
	}
}
