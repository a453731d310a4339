package trace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/schedkern/schedkern/corpora/trace"
	"github.com/schedkern/schedkern/kernels"
)

const (
	podHeader = "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec\n"
	cleanPods = podHeader + "a,4000,15258,1,460,T4|A10\nb,88000,327680,8,1000,\nc,12500,0,0,0,\n"
)

var savedPods = map[string]string{
	"BOM, CRLF, no last line end": "\ufeff" + strings.TrimSpace(strings.ReplaceAll(cleanPods, "\n", "\r\n")),
	"a remark":                    cleanPods + "# exported on Monday\n",
	"CR":                          strings.ReplaceAll(cleanPods, "\n", "\r"),
	"semicolons":                  "sep=;\n" + strings.ReplaceAll(cleanPods, ",", ";"),
	"tabs":                        strings.ReplaceAll(cleanPods, ",", "\t"),
	"spaces":                      strings.NewReplacer(",", " , ", "|", " | ").Replace(cleanPods),
	"spaces around quotes":        strings.NewReplacer("name,", `"name" , `, "T4|A10", ` "T4|A10" `).Replace(cleanPods),
	"tabs, spaces and quotes":     strings.NewReplacer(",4000,15258", "\t \"4000\" \t \"15258\"", ",", "\t").Replace(cleanPods),
	"a separator after each row":  podHeader + strings.ReplaceAll(cleanPods[len(podHeader):], "\n", ",\n"),
	"title and empty rows":        "Pods, \"by name\n,,,\n\n" + strings.ReplaceAll(cleanPods, "\n", "\n,,,,,\n\n"),
	"reordered, quoted, unsorted": `GPU Spec,"Name",qos,NUM_GPU,gpu-milli,Memory_MiB,cpu_milli` + "\n" +
		`T4,c,"x,` + "\n" + `y",0,,0,12500` + "\n" + `"T4|A10",a,,1,460,15258,4000` + "\n" + `,b,,8,1000,327680,"88,000"`,
	"pandas":         "," + podHeader + "0,a,4000.0,15258.0,1.0,460.0,T4|A10\n1,b,88000.000,3.27680e+05,8.000,1e3,NaN\n2,c,12500.0,0.0,0,0,nan\n",
	"decimal commas": strings.ReplaceAll(podHeader, ",", ";") + "a;4.000;15 258;1;460,00;T4|A10\nb;88.000,00;327.680;8;1.000;\nc;12500;0;0;0;\n",
}

func TestPodsAsPeopleSaveThem(t *testing.T) {
	want := []trace.Pod{
		{Name: "a", CPU: 4000, Memory: 15258, GPUs: 1, Milli: 460, Models: "T4|A10"},
		{Name: "b", CPU: 88000, Memory: 327680, GPUs: 8, Milli: 1000},
		{Name: "c", CPU: 12500},
	}
	for name, text := range savedPods {
		if got, err := trace.ReadPods("f.csv", strings.NewReader(text)); !slices.Equal(got, want) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestBadPodLists(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                     "1: no header",
		"title\nname,cpu_milli,num_gpu\n":                      "2: the header has no column memory_mib, gpu_milli",
		podHeader:                                              "1: there is no row",
		"name," + cleanPods:                                    "1: column 2 (name): the header names it twice",
		podHeader[:len(podHeader)-1] + "s\n":                   "1: column 6 (gpu_specs): is it gpu_spec?",
		cleanPods + "a,1,1,0,0,":                               `5: column 1 (name): "a" is on line 2 too`,
		cleanPods + ",1,1,0,0,":                                "5: column 1 (name): the name is empty",
		cleanPods + "Total,1,1,0,0,":                           "5: column 1 (name): \"Total\" looks like a row of sums",
		cleanPods + "Total:,1,1,0,0,":                          `5: column 1 (name): "Total:" looks like a row of sums`,
		cleanPods + "T4 subtotal (2 pods),1,1,0,0,":            `5: column 1 (name): "T4 subtotal (2 pods)" looks like a row of sums`,
		cleanPods + "--SUM--,1,1,0,0,":                         `5: column 1 (name): "--SUM--" looks like a row of sums`,
		cleanPods + "#old,1,1,0,0,":                            `5: column 1: "#old" looks commented out`,
		cleanPods + " // old,1,1,0,0,":                         `5: column 1: "// old" looks commented out`,
		"qos," + podHeader + "#LS,old,1,1,0,0,":                `2: column 1: "#LS" looks commented out`,
		cleanPods + "d,1,1,0,320,":                             "5: column 5 (gpu_milli): out of range: 320 thousandths, but num_gpu is 0",
		cleanPods + "d,1,1,1,10":                               "5: column 6 (gpu_spec): the row ends before it",
		cleanPods + "d,1,000,1,1,1000,T4":                      "5: column 7: the header has only 6 columns",
		cleanPods + "d,\"1,1,0,0,\ne,1,1,0,0,":                 "5: column 2: extraneous or missing \"",
		cleanPods + "d,1,1,1,1,000,":                           "5: column 7: the header has only 6 columns",
		podHeader + "d,1,1,1,1,000,\ne,1,1,0,0,":               "3: column 7: the rows above are wider",
		strings.Replace(cleanPods, "gpu_spec", "GPU model", 1): "1: column 6 (gpu_model): is it gpu_spec?",
		cleanPods + "d,,1,0,0,":                                "5: column 2 (cpu_milli): the cell is empty",
		cleanPods + "d,500m,1,0,0,":                            `5: column 2 (cpu_milli): "500m" is not a number`,
		cleanPods + "d,0.5,1,0,0,":                             `5: column 2 (cpu_milli): "0.5" is not a whole number`,
		cleanPods + "d,4.000,1,0,0,":                           `5: column 2 (cpu_milli): "4.000" is ambiguous`,
		cleanPods + "d,1,3.28E+05,0,0,":                        `5: column 3 (memory_mib): "3.28E+05" may have lost digits`,
		cleanPods + "d,1,1e99,0,0,":                            `5: column 3 (memory_mib): "1e99" is too large`,
		cleanPods + "d,-1,1,0,0,":                              "5: column 2 (cpu_milli): out of range: -1 is negative",
		cleanPods + "d,1,1,65,1000,":                           "5: column 4 (num_gpu): too large: 65 is more than MaxGPUs",
		cleanPods + "d,1,1,2,500,":                             "5: column 5 (gpu_milli): out of range: 500 thousandths of each of 2 GPUs",
		cleanPods + "d,1,1,1,0,":                               "5: column 5 (gpu_milli): out of range",
	} {
		if _, err := trace.ReadPods("f.csv", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), "f.csv:"+want) {
			t.Errorf("error %v\nwant f.csv:%s", err, want)
		}
	}
}

func TestOddNamesAndIgnoredColumns(t *testing.T) {
	text := "Start Time," + podHeader
	for _, name := range []string{"total-7", "sum_rows", "summary", "job#1"} {
		text += "#N/A," + name + ",1,1,0,0,\n"
	}
	pods, ignored, err := trace.ReadPodList("f.csv", strings.NewReader(text))
	if len(pods) != 4 || !slices.Equal(ignored, []string{"start_time"}) {
		t.Errorf("pods %v, ignored %q, error %v", pods, ignored, err)
	}
}

func TestLineLimit(t *testing.T) {
	read := func(length int) error {
		const rest = ",1,1,0,0,"
		_, err := trace.ReadPods("f.csv", strings.NewReader(podHeader+strings.Repeat("a", length-len(rest))+rest+"\n"))
		return err
	}
	if err := read(trace.MaxLine); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if err := read(trace.MaxLine + 1); err == nil || !strings.HasPrefix(err.Error(), "f.csv:2: too large: the line is longer than MaxLine") {
		t.Errorf("past the limit: %v", err)
	}
}

func TestRowLimit(t *testing.T) {
	// The rows are counted first, so their repeated name shows that the count passed.
	for rows, want := range map[int]string{kernels.MaxNodes: "is on line 2 too", kernels.MaxNodes + 1: "MaxNodes"} {
		text := "sn,cpu_milli,memory_mib,gpu,model\n" + strings.Repeat("a,1,1,1,A\n", rows)
		if _, err := trace.ReadNodes("f.csv", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%d rows: error %v, want %s", rows, err, want)
		}
	}
}

func TestSyntheticTraceHasThePapersSize(t *testing.T) {
	var gpus, demand int
	var cpu int64
	for _, n := range trace.SyntheticNodes() {
		gpus, cpu = gpus+n.GPUs, cpu+n.CPU
	}
	for _, p := range trace.SyntheticPods() {
		if demand += p.Demand(); p.Check() != nil {
			t.Fatal(p.Check())
		}
	}
	if load := demand / gpus / 10; gpus != 6212 || cpu != 107_018_000 || load < 95 || load > 100 {
		t.Errorf("%d GPUs, %d CPU, a load of %d%%", gpus, cpu, load)
	}
}

// FuzzRead wants an error that names the file, or pods that survive being written plainly.
func FuzzRead(f *testing.F) {
	for _, text := range savedPods {
		f.Add(text)
	}
	f.Add("sn,cpu_milli,memory_mib,gpu,model\nn,1,1,1,T4\n")
	f.Fuzz(func(t *testing.T, text string) {
		nodes, _ := trace.ReadNodes("f.csv", strings.NewReader(text))
		if i := slices.IndexFunc(nodes, func(n trace.Node) bool { return n.Check() != nil }); i >= 0 {
			t.Fatalf("accepted %+v", nodes[i])
		}
		pods, err := trace.ReadPods("f.csv", strings.NewReader(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f.csv:") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		plain := []byte(podHeader)
		quote := strings.NewReplacer(`"`, `""`).Replace
		for _, p := range pods {
			plain = fmt.Appendf(plain, `"%s",%d,%d,%d,%d,"%s"`+"\n", quote(p.Name), p.CPU, p.Memory, p.GPUs, p.Milli, quote(p.Models))
		}
		if again, err := trace.ReadPods("f.csv", strings.NewReader(string(plain))); !slices.Equal(again, pods) {
			t.Fatalf("%v reads back as %v, %v", pods, again, err)
		}
	})
}

func ExampleReadNodes() {
	nodes, err := trace.ReadNodes("nodes.csv", strings.NewReader("Our cluster\nSN;GPU;Model;CPU_milli;Memory_MiB\nn1;8;A100;96000.0;786432\n"))
	fmt.Printf("%+v %v\n", nodes, err)
	// Output: [{Name:n1 CPU:96000 Memory:786432 GPUs:8 Model:A100}] <nil>
}
