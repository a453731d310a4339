package hwprofile

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/schedkern/schedkern/internal/files/textfile"
)

// ReadSMI makes a profile from the output of "nvidia-smi -q -x". That describes
// only the GPUs, and not their links, so every other fact is unknown. Errors begin
// with name.
func ReadSMI(name string, r io.Reader) (*Profile, error) {
	text, err := textfile.ReadAll(r, "MaxFileSize", MaxFileSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is UTF-8 by now
	var report smiReport
	if err = decoder.Decode(&report); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf(`%s: it has no XML; want the output of "nvidia-smi -q -x"`, name)
	}
	if err == nil && decoder.Decode(new(struct{})) != io.EOF { //nolint:errorlint // never wrapped
		err = errors.New("more XML follows the report; a profile describes one machine at one time")
	}
	if err != nil {
		line, _ := decoder.InputPos()
		return nil, fmt.Errorf(`%s:%d: cannot be read as the output of "nvidia-smi -q -x": %w`, name, line, err)
	}
	return report.profile(), nil
}

type smiReport struct {
	XMLName  xml.Name  `xml:"nvidia_smi_log"`
	Driver   smiText   `xml:"driver_version"`
	CUDA     smiText   `xml:"cuda_version"`
	Attached smiAmount `xml:"attached_gpus"`
	GPUs     []smiGPU  `xml:"gpu"`
}

type smiGPU struct {
	Model      smiText   `xml:"product_name"`
	Memory     smiAmount `xml:"fb_memory_usage>total"`
	Generation smiAmount `xml:"pci>pci_gpu_link_info>pcie_gen>max_link_gen"`
	Lanes      smiAmount `xml:"pci>pci_gpu_link_info>link_widths>max_link_width"`
	CurrentMIG smiText   `xml:"mig_mode>current_mig"`
	PendingMIG smiText   `xml:"mig_mode>pending_mig"`
	MIG        *struct {
		Text    string `xml:",chardata"`
		Devices []struct {
			Instance smiText   `xml:"gpu_instance_id"`
			Memory   smiAmount `xml:"fb_memory_usage>total"`
		} `xml:"mig_device"`
	} `xml:"mig_devices"`
}

func (r *smiReport) profile() *Profile {
	p := &Profile{Version: Version, Source: "a report of nvidia-smi", Driver: r.Driver.Fact, CUDA: r.CUDA.Fact}
	for i := range r.GPUs {
		p.GPUs = append(p.GPUs, r.GPUs[i].describe(i))
	}
	if len(p.GPUs) == 0 {
		p.NoGPU = "the report lists none"
	}
	if attached := r.Attached.count(); attached.Known && attached.Value != len(p.GPUs) {
		p.Source += fmt.Sprintf(", whose header counts %d GPUs but which lists %d", attached.Value, len(p.GPUs))
	}
	return p
}

func (g *smiGPU) describe(index int) GPU {
	if g.Model.lost || g.Memory.lost {
		return GPU{Index: index, Lost: true, Model: g.Model.Fact}
	}
	gpu := GPU{Index: index, Model: g.Model.Fact, Memory: g.Memory.bytes(), PCIeGeneration: g.Generation.count(), PCIeLanes: g.Lanes.count()}
	if g.CurrentMIG.Known {
		gpu.MIG = Known(MIG{
			Enabled:   strings.EqualFold(g.CurrentMIG.Value, "Enabled"),
			Pending:   strings.EqualFold(g.PendingMIG.or(g.CurrentMIG.Fact).Value, "Enabled"),
			Instances: Known([]MIGInstance{}),
		})
	}
	if gpu.MIG.Value.Enabled {
		gpu.MIG.Value.Instances = g.instances()
	}
	return gpu
}

// instances groups the MIG devices, which are compute instances, by GPU instance.
func (g *smiGPU) instances() Fact[[]MIGInstance] {
	if g.MIG == nil || smiUnknown.MatchString(strings.TrimSpace(g.MIG.Text)) {
		return Fact[[]MIGInstance]{}
	}
	instances := []MIGInstance{}
	var ids []string
	for _, device := range g.MIG.Devices {
		if !device.Instance.Known {
			return Fact[[]MIGInstance]{}
		}
		i := slices.Index(ids, device.Instance.Value)
		if i < 0 {
			i, ids = len(ids), append(ids, device.Instance.Value)
			instances = append(instances, MIGInstance{Memory: device.Memory.bytes(), ComputeInstances: Known(0)})
		}
		instances[i].ComputeInstances.Value++
	}
	return Known(instances)
}

// What nvidia-smi writes in place of a value.
var (
	smiUnknown = regexp.MustCompile(`(?i)^\[?(?:N/A|Not Supported|Not Found|Insufficient Permissions|Function Not Found|.*deprecated.*)\]?$`)
	smiLost    = regexp.MustCompile(`(?i)^\[?(?:GPU is lost|GPU requires reset|Unknown Error)\]?$`)
	smiNumber  = regexp.MustCompile(`^(\d{1,9}) ?(?:MiB|MB|x)?$`)
)

// An smiText is the text of an element, unless that stands for no value.
type smiText struct {
	Fact[string]
	lost bool
}

func (t *smiText) UnmarshalText(data []byte) error {
	text := strings.Join(strings.Fields(string(data)), " ")
	t.lost = smiLost.MatchString(text)
	t.Fact = knownIf(text, text != "" && !t.lost && !smiUnknown.MatchString(text))
	return nil
}

// An smiAmount is a count, such as "4" or "16x", or a size, such as "81920 MiB".
type smiAmount struct {
	number int
	lost   bool
}

func (a *smiAmount) UnmarshalText(data []byte) error {
	var text smiText
	err := text.UnmarshalText(data)
	if a.lost = text.lost; !text.Known {
		return err
	}
	m := smiNumber.FindStringSubmatch(text.Value)
	if m == nil {
		return fmt.Errorf(`%.40q is neither a count nor a size such as "81920 MiB"`, text.Value)
	}
	a.number, err = strconv.Atoi(m[1])
	return err
}

func (a smiAmount) count() Fact[int]   { return positive(a.number) }
func (a smiAmount) bytes() Fact[Bytes] { return positive(Bytes(a.number) << 20) }
