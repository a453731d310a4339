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

func smiSample(tb testing.TB) string {
	data, err := os.ReadFile("testdata/nvidia-smi.xml")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestSMIReportAsPeopleSaveIt(t *testing.T) {
	mib := func(n hwprofile.Bytes) hwprofile.Fact[hwprofile.Bytes] { return hwprofile.Known(n << 20) }
	count, text := hwprofile.Known[int], hwprofile.Known[string]
	want := &hwprofile.Profile{
		Version: 1, Source: "a report of nvidia-smi, whose header counts 4 GPUs but which lists 3", Driver: text("550.54.15"), CUDA: text("12.4"),
		GPUs: []hwprofile.GPU{
			{Model: text("NVIDIA A30"), Memory: mib(24576), PCIeGeneration: count(4), PCIeLanes: count(16), MIG: hwprofile.Known(hwprofile.MIG{
				Enabled: true, Instances: hwprofile.Known([]hwprofile.MIGInstance{
					{Memory: mib(11968), ComputeInstances: count(2)}, {Memory: mib(5952), ComputeInstances: count(1)},
				}),
			})},
			{Index: 1, Model: text("NVIDIA A30"), Memory: mib(24576)},
			{Index: 2, Lost: true},
		},
	}
	sample := smiSample(t)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(sample, " ?>", ` encoding="UTF-16"?>`, 1))
	for name, text := range map[string]string{
		"plain":        sample,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"UTF-16":       utf16,
		"a transcript": "$ nvidia-smi -q -x\n" + sample + "$ exit\n",
	} {
		got, err := hwprofile.ReadSMI(name, strings.NewReader(text))
		if err == nil {
			got, err = hwprofile.Read(name, bytes.NewReader(encode(t, got)))
		}
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestReadSMIRefuses(t *testing.T) {
	sample := smiSample(t)
	for want, text := range map[string]string{
		"r.xml: it has no XML":          "==============NVSMI LOG==============\nDriver Version : 550.54.15\n",
		"unexpected EOF":                sample[:len(sample)/2],
		"but have <html>":               "<html></html>",
		"more XML follows":              sample + sample,
		`"11.7 GiB" is neither a count`: strings.Replace(sample, "11968 MiB", "11.7 GiB", 1),
		"r.xml:14: ":                    strings.Replace(sample, "11968 MiB", "-1 MiB", 1),
	} {
		if _, err := hwprofile.ReadSMI("r.xml", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzReadSMI(f *testing.F) {
	f.Add(smiSample(f))
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := hwprofile.ReadSMI("fuzz", strings.NewReader(text)); err == nil {
			if _, err := hwprofile.Read("again", bytes.NewReader(encode(t, p))); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func ExampleReadSMI() {
	report, _ := os.ReadFile("testdata/nvidia-smi.xml")
	p, err := hwprofile.ReadSMI("nvidia-smi.xml", bytes.NewReader(report))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(p)
	// Output:
	// Source       a report of nvidia-smi, whose header counts 4 GPUs but which lists 3
	// CPU          unknown
	// Cores        unknown physical, unknown logical, limit unknown
	// Memory       unknown
	// GPUs         3, driver 550.54.15, CUDA 12.4
	// GPU 0        NVIDIA A30, memory 24 GiB, compute unknown, PCIe generation 4, lanes 16, NVLinks unknown, MIG on (11.7 GiB shared by 2 compute instances, 5.81 GiB)
	// GPU 1        NVIDIA A30, memory 24 GiB, compute unknown, PCIe generation unknown, lanes unknown, NVLinks unknown, MIG unknown
	// GPU 2        lost: it does not answer, and is not usable
}
