//go:build !linux

package memory

import "math"

func underUlimit() (room int64, name string) { return math.MaxInt64, "" }
