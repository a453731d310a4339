// Package hwprofile describes the machine that a benchmark ran on: its
// processor, its NVIDIA GPUs, and the measured ceilings of one core.
//
// [Detect] never fails. What the machine does not tell is an unknown [Fact],
// never a zero, and a machine without GPUs says why it has none. A profile
// holds no host name, serial number, UUID or bus address, so it may be
// published.
//
// This package needs no cgo. The GPUs are added by the package nvidia below it,
// which does. [ReadSMI] reads them from a report of nvidia-smi instead.
package hwprofile

import (
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schedkern/schedkern/internal/files/strictjson"
)

// Version is the version of the JSON form that this package reads and writes.
const Version = 1

// A Profile describes one machine.
type Profile struct {
	Version int         `json:"version"`
	Source  string      `json:"source,omitzero"` // what it was made from, if not the machine itself
	OS      string      `json:"os"`
	Arch    string      `json:"arch"`
	CPU     CPU         `json:"cpu"`
	Memory  Fact[Bytes] `json:"memory_bytes"`

	GPUs   []GPU        `json:"gpus"`
	NoGPU  string       `json:"no_gpu,omitzero"` // why GPUs is empty
	Driver Fact[string] `json:"gpu_driver"`
	CUDA   Fact[string] `json:"cuda"` // the newest version that the driver runs

	// Ceilings is nil until the caller stores the result of [Measure] in it.
	Ceilings *Ceilings `json:"ceilings,omitzero"`
}

// Detect describes this machine, less its GPUs.
// It measures nothing, so two calls agree.
func Detect() *Profile {
	root := os.DirFS("/")
	return &Profile{
		Version: Version,
		OS:      runtime.GOOS,
		Arch:    runtime.GOARCH,
		CPU:     detectCPU(root),
		Memory:  totalMemory(root),
		NoGPU:   "not looked for",
	}
}

// WriteJSON writes p as indented JSON.
func (p *Profile) WriteJSON(w io.Writer) error { return strictjson.WriteIndented(w, p) }

// A Fact is a value that may be unknown, as the zero Fact is. In JSON an
// unknown fact is null.
type Fact[T any] struct {
	Value T
	Known bool
}

// Known returns the fact that is v.
func Known[T any](v T) Fact[T] { return Fact[T]{v, true} }

// knownIf is Known(v), or unknown if not ok.
func knownIf[T any](v T, ok bool) Fact[T] {
	if !ok {
		return Fact[T]{}
	}
	return Known(v)
}

// or returns f if it is known, and otherwise fallback.
func (f Fact[T]) or(fallback Fact[T]) Fact[T] {
	if f.Known {
		return f
	}
	return fallback
}

// String returns the value as fmt prints it, or "unknown".
func (f Fact[T]) String() string {
	if !f.Known {
		return "unknown"
	}
	return fmt.Sprint(f.Value)
}

// MarshalJSON returns the value, or null.
func (f Fact[T]) MarshalJSON() ([]byte, error) {
	if !f.Known {
		return []byte("null"), nil
	}
	return json.Marshal(f.Value, jsontext.AllowInvalidUTF8(true))
}

// UnmarshalJSON reads a value, or null.
func (f *Fact[T]) UnmarshalJSON(data []byte) error {
	*f = Fact[T]{Known: string(data) != "null"}
	return json.Unmarshal(data, &f.Value)
}

// Bytes is a size in bytes.
type Bytes int64

// String returns the size in binary units, to three digits: "1.5 MiB".
func (b Bytes) String() string {
	units := []string{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"}
	size := float64(b)
	for size >= 999.5 {
		size, units = size/1024, units[1:]
	}
	return fmt.Sprintf("%.3g %s", size, units[0])
}
