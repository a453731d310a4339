package hwprofile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/schedkern/schedkern/internal/files/textfile"
)

// MaxFileSize is the size in bytes of the largest profile that can be read. It is
// far above that of a machine with 64 GPUs.
const MaxFileSize = 4 << 20

// ReadFile reads the profile saved in the named file.
func ReadFile(name string) (*Profile, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	return Read(name, f)
}

// Read reads a profile that [Profile.WriteJSON] wrote, in UTF-8 or, with a byte
// order mark, UTF-16. Errors begin with name. Keys that this version does not
// know are skipped, so that later releases can add facts.
func Read(name string, r io.Reader) (*Profile, error) {
	text, err := textfile.ReadAll(r, "MaxFileSize", MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if strings.Contains(text, "<nvidia_smi_log>") {
		return nil, fmt.Errorf(`%s: not a hardware profile, but a report of nvidia-smi; "schedkern hw --from" makes a profile of it`, name)
	}
	data := []byte(text)

	// The version comes first, since another one may give keys other types.
	var head struct {
		Version int            `json:"version"`
		CPU     jsontext.Value `json:"cpu"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, locate(name, data, err)
	}
	switch {
	case head.Version == 0 || head.CPU.Kind() != '{':
		return nil, fmt.Errorf(`%s: not a hardware profile: it needs "version" and "cpu"`, name)
	case head.Version != Version:
		return nil, fmt.Errorf("%s: hardware profile of version %d, but this build reads version %d", name, head.Version, Version)
	}

	var p Profile
	if err := json.Unmarshal(data, &p); err != nil {
		return nil, locate(name, data, err)
	}
	if err := p.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &p, nil
}

// locate puts the file and line before an error of the JSON decoder.
func locate(name string, data []byte, err error) error {
	var offset int64
	if e := (*json.SemanticError)(nil); errors.As(err, &e) {
		offset = e.ByteOffset
	} else if e := (*jsontext.SyntacticError)(nil); errors.As(err, &e) {
		offset = e.ByteOffset
	}
	line := 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n"))
	return fmt.Errorf("%s:%d: not a hardware profile: %w", name, line, err)
}

// check refuses the amounts that no machine has, so that readers of a profile
// may divide by any that is known.
func (p *Profile) check() error {
	errs := []error{
		checkPositive("cpu.cores", p.CPU.Cores),
		checkPositive("cpu.threads", p.CPU.Threads),
		checkPositive("cpu.limit_cores", p.CPU.Limit),
		checkPositive("cpu.caches.l1d_bytes", p.CPU.Caches.L1),
		checkPositive("cpu.caches.l2_bytes", p.CPU.Caches.L2),
		checkPositive("cpu.caches.l3_bytes", p.CPU.Caches.L3),
		checkPositive("memory_bytes", p.Memory),
	}
	for i, g := range p.GPUs {
		errs = append(errs, checkPositive(fmt.Sprintf("gpus[%d].memory_bytes", i), g.Memory))
	}
	if c := p.Ceilings; c != nil {
		errs = append(errs, checkPositive("ceilings.clock_ghz", Known(c.ClockGHz)))
		for _, r := range slices.Concat(c.Division, c.Arithmetic, c.Bandwidth) {
			errs = append(errs, checkPositive(fmt.Sprintf("the ceiling %q", r.Name), Known(r.PerNs)))
		}
	}
	return errors.Join(errs...)
}

func checkPositive[T int | float64 | Bytes](key string, f Fact[T]) error {
	if f.Known && f.Value <= 0 {
		return fmt.Errorf("%s is %v, but must be above 0", key, f)
	}
	return nil
}
