package hwprofile_test

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/schedkern/schedkern/hwprofile"
)

func storedSample(tb testing.TB) []byte {
	data, err := os.ReadFile("testdata/profile-v1.json")
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func encode(t *testing.T, p *hwprofile.Profile) []byte {
	var b bytes.Buffer
	if err := p.WriteJSON(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestStoredSampleReadsBackAsSaved(t *testing.T) {
	sample := storedSample(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(sample)
	for name, data := range map[string][]byte{
		"plain":   sample,
		"BOM":     append([]byte("\ufeff"), sample...),
		"CRLF":    bytes.ReplaceAll(sample, []byte("\n"), []byte("\r\n")),
		"UTF-16":  utf16,
		"new key": bytes.Replace(sample, []byte(`"os"`), []byte(`"later": [1], "os"`), 1),
	} {
		p, err := hwprofile.Read(name, bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(sample), string(encode(t, p))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestProfileWithoutSwitchFactsDoesNotClaimPCIe(t *testing.T) {
	gpu := func(index int) hwprofile.GPU {
		return hwprofile.GPU{Index: index, NVLinks: hwprofile.Known(12), Peers: []hwprofile.Peer{{Index: 1 - index, NVLinks: hwprofile.Known(0)}}}
	}
	if p := (&hwprofile.Profile{GPUs: []hwprofile.GPU{gpu(0), gpu(1)}}); !strings.Contains(p.String(), "perhaps NVSwitch") {
		t.Error(p)
	}
}

func TestEqualMIGInstancesAreCounted(t *testing.T) {
	small, large := hwprofile.MIGInstance{Memory: hwprofile.Known[hwprofile.Bytes](1 << 30)}, hwprofile.MIGInstance{Memory: hwprofile.Known[hwprofile.Bytes](2 << 30)}
	mig := hwprofile.MIG{Enabled: true, Instances: hwprofile.Known([]hwprofile.MIGInstance{large, small, small, small})}
	if got := mig.String(); got != "on (2 GiB, 3 × 1 GiB)" {
		t.Error(got)
	}
}

func TestReadRefuses(t *testing.T) {
	edit := func(from, to string) string { return strings.Replace(string(storedSample(t)), from, to, 1) }
	for _, c := range []struct{ text, want string }{
		{"", "p.json:1: not a hardware profile"},
		{"{\n\"version\": 1,\n\"cpu\": {", "p.json:3: not a hardware profile"},
		{`{"version":1}`, `needs "version" and "cpu"`},
		{smiSample(t), "hw --from"},
		{`{"cpu":{}}`, `needs "version" and "cpu"`},
		{edit(`"version": 1`, `"version": 2`), "version 2, but this build reads version 1"},
		{edit(`"cores": 32`, `"cores": "32"`), "p.json:10: "},
		{edit(`"cores": 32`, `"cores": 0`), "cpu.cores is 0"},
		{edit(`85899345920`, `-1`), "gpus[0].memory_bytes is -1"},
		{edit(`"rate": 205`, `"rate": 0`), `ceiling "L1" is 0`},
		{strings.Repeat(" ", hwprofile.MaxFileSize-2) + "{}", "not a hardware profile"},
		{strings.Repeat(" ", hwprofile.MaxFileSize-1) + "{}", "MaxFileSize (4 MiB)"},
	} {
		if _, err := hwprofile.Read("p.json", strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestDetectRepeatsAndReadsBack(t *testing.T) {
	p := hwprofile.Detect()
	again, err := hwprofile.Read("detected", bytes.NewReader(encode(t, hwprofile.Detect())))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(p, again, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-first +second):\n%s", diff)
	}
}

func TestBytesString(t *testing.T) {
	for size, want := range map[hwprofile.Bytes]string{
		0: "0 B", 999: "999 B", 1000: "0.977 KiB", 3 << 19: "1.5 MiB", 1<<63 - 1: "8 EiB",
	} {
		if got := size.String(); got != want {
			t.Errorf("%d bytes: got %q, want %q", int64(size), got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(storedSample(f))
	f.Add([]byte(`{"version":1,"cpu":{}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := hwprofile.Read("fuzz", bytes.NewReader(data))
		if err != nil {
			return
		}
		again, err := hwprofile.Read("again", bytes.NewReader(encode(t, p)))
		if err != nil {
			t.Fatal(err)
		}
		if !cmp.Equal(p, again, cmpopts.EquateEmpty()) || p.String() != again.String() {
			t.Errorf("wrote\n%v\nand read\n%v", p, again)
		}
	})
}

func ExampleDetect() {
	p := hwprofile.Detect()
	fmt.Println(p.CPU.Paths[0])
	// Output: portable
}

func ExampleReadFile() {
	p, err := hwprofile.ReadFile("testdata/profile-v1.json")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(p)
	// Output:
	// CPU          Example 9000 (family 25, model 1), virtual
	// Cores        32 physical, 64 logical, limit 2.5
	// Caches       L1 32 KiB, L2 512 KiB, L3 unknown
	// Memory       256 GiB
	// Paths        portable, avx2 (linux/amd64)
	// Clock        3.25 GHz, measured
	// Division     portable 0.72, avx2 2.90 per ns
	// Arithmetic   portable 12.5, avx2 51.0 per ns
	// Bandwidth    L1 205, L2 101, memory 20 GB/s
	// GPUs         4, driver 550.54.15, CUDA 12.4
	// GPU 0        NVIDIA A100, memory 80 GiB, compute 8.0, PCIe generation 4, lanes 16, NVLinks 3, MIG on (3 slices with 40 GiB, 2 slices with 20 GiB)
	// GPU 0 peers  1 by 2 NVLinks, 2 by PCIe (system)
	// GPU 1        NVIDIA A100, memory 80 GiB, compute 8.0, PCIe generation 4, lanes 16, NVLinks 2, MIG off
	// GPU 1 peers  0 by 2 NVLinks, 2 by PCIe (system)
	// GPU 2        NVIDIA GeForce RTX 4090, memory 24 GiB, compute 8.9, PCIe generation 4, lanes 16, NVLinks unknown, MIG unknown
	// GPU 2 peers  0 by PCIe (unknown), 1 by PCIe (unknown)
	// GPU 3        unknown, memory unknown, compute unknown, PCIe generation unknown, lanes unknown, NVLinks unknown, MIG unknown
}
