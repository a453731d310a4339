// Package usage stands for a package in which a scheduler keeps part of its state.
package usage

// A Usage has a field that other packages can set, and one that they cannot.
type Usage struct {
	Pods  int
	bytes int64
}

func (u Usage) Bytes() int64 { return u.bytes }
