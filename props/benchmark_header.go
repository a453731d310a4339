package props

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
)

// printHardware adds to the goos, goarch and cpu that go test prints. The keys
// of the caches are those of "schedkern bench".
var printHardware = sync.OnceFunc(func() {
	fmt.Printf("cpus: %d\n%s", runtime.NumCPU(), cacheLines(os.DirFS("/sys/devices/system/cpu/cpu0/cache")))
})

// cacheLines gives a header line for each data cache that Linux lists, and elsewhere none.
func cacheLines(caches fs.FS) (lines string) {
	keys := map[string]string{"1 Data": "l1d-bytes", "2 Unified": "l2-bytes", "3 Unified": "l3-bytes"}
	folders, _ := fs.Glob(caches, "index*") // the pattern is valid
	for _, folder := range folders {
		read := func(name string) string {
			text, _ := fs.ReadFile(caches, folder+"/"+name) // what is unknown is left out
			return strings.TrimSpace(string(text))
		}
		key := keys[read("level")+" "+read("type")]
		if kib, err := strconv.Atoi(strings.TrimSuffix(read("size"), "K")); err == nil && key != "" {
			lines += fmt.Sprintf("%s: %d\n", key, kib<<10)
		}
	}
	return lines
}
