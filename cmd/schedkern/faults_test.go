package main

import "testing"

func TestFaults(t *testing.T) {
	args := []string{"faults", "--fault", "subtract-*", "--seeds", "2", "--twin-seeds", "1"}
	schedkern(t, "", args...).expect(t, 0, "cases needed", "subtract-compare  comparator.antisymmetric  2/2", "1/1\n")
	schedkern(t, "", append(args, "--json")...).expect(t, 0, `"version": 1`, `"caught": 2`, `"false_alarms": 0`, `"input": "a = `)
	schedkern(t, "", "faults", "--fault", "[").expect(t, 2, `"[": syntax error in pattern`)
	schedkern(t, "", "faults", "--fault", "nan-*,typo").expect(t, 2, `no fault matches "typo"`)
	schedkern(t, "", "faults", "--seeds", "-1").expect(t, 2, "must not be negative")
}
