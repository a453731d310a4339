package hwprofile

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// This file reads Linux's /proc and /sys. On other systems the files are
// missing, and the facts are unknown.

// readText returns a file's trimmed text, or "" if it cannot be read.
func readText(root fs.FS, elem ...string) string {
	data, _ := fs.ReadFile(root, path.Join(elem...))
	return strings.TrimSpace(string(data))
}

// countCores counts the physical cores and the threads that are online.
func countCores(root fs.FS) (cores, threads Fact[int]) {
	files, _ := fs.Glob(root, "sys/devices/system/cpu/cpu[0-9]*/topology/thread_siblings_list")
	siblings := make(map[string]bool)
	for _, name := range files {
		siblings[readText(root, name)] = true
	}
	return positive(len(siblings)), positive(len(files))
}

// cacheSize returns the size of the first core's data cache at a level.
func cacheSize(root fs.FS, level string) Fact[Bytes] {
	dirs, _ := fs.Glob(root, "sys/devices/system/cpu/cpu0/cache/index*")
	for _, dir := range dirs {
		if readText(root, dir, "level") == level && readText(root, dir, "type") != "Instruction" {
			return kibibytes(readText(root, dir, "size"), "K")
		}
	}
	return Fact[Bytes]{}
}

func lineSize(root fs.FS) Fact[Bytes] {
	n, _ := strconv.Atoi(readText(root, "sys/devices/system/cpu/cpu0/cache/index0/coherency_line_size"))
	return positive(Bytes(n))
}

func totalMemory(root fs.FS) Fact[Bytes] {
	for line := range strings.Lines(readText(root, "proc/meminfo")) {
		if size, ok := strings.CutPrefix(line, "MemTotal:"); ok {
			return kibibytes(strings.TrimSpace(size), " kB")
		}
	}
	return Fact[Bytes]{}
}

func kibibytes(text, unit string) Fact[Bytes] {
	n, err := strconv.ParseInt(strings.TrimSuffix(text, unit), 10, 53)
	return knownIf(Bytes(n)<<10, err == nil && n > 0)
}

// cpuLimit returns the least of threads and the CPU quotas of the process's
// control groups. Every ancestor counts: a pod's quota binds its containers.
func cpuLimit(root fs.FS, threads int) Fact[float64] {
	groups := readText(root, "proc/self/cgroup")
	limit := float64(threads)
	for line := range strings.Lines(groups) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3) // id:controllers:path
		if len(fields) < 3 || fields[1] != "" && !slices.Contains(strings.Split(fields[1], ","), "cpu") {
			continue
		}
		// In a container the group's own folder is often the mount's root.
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			if quota, ok := groupQuota(root, path.Join("sys/fs/cgroup", fields[1], group)); ok {
				limit = min(limit, quota)
			}
			if group == "/" {
				break
			}
		}
	}
	return knownIf(limit, groups != "")
}

// groupQuota returns the quota, in cores, of the control group in dir. Version
// 2 writes "max" for none, and version 1 writes -1.
func groupQuota(root fs.FS, dir string) (cores float64, ok bool) {
	quota, period, v2 := strings.Cut(readText(root, dir, "cpu.max"), " ")
	if !v2 {
		quota, period = readText(root, dir, "cpu.cfs_quota_us"), readText(root, dir, "cpu.cfs_period_us")
	}
	q, _ := strconv.Atoi(quota)
	p, _ := strconv.Atoi(period)
	return float64(q) / float64(p), q > 0 && p > 0
}
