package results

// A naming is one way to read a file's names.
type naming struct{ keepSuffix, keepPackage bool }

// match maps benchmarks of before to the same benchmarks in after. Packages
// tell equal names apart, unless nothing then matches: one file has lost its
// pkg lines, or the module has a new path.
func match(before, after *File) map[*Benchmark]*Benchmark {
	if partner := matchSuffixes(before, after, true); len(partner) > 0 {
		return partner
	}
	return matchSuffixes(before, after, false)
}

// matchSuffixes takes the reading of the suffixes under which most names match.
// No suffix is printed when GOMAXPROCS is 1, so the "-100" of "Sort/size-100"
// may or may not be one, and only the other file can tell.
func matchSuffixes(before, after *File, keepPackage bool) map[*Benchmark]*Benchmark {
	var best map[*Benchmark]*Benchmark
	for _, keep := range [][2]bool{{true, true}, {true, false}, {false, true}, {false, false}} {
		others := after.index(naming{keep[1], keepPackage})
		partner := make(map[*Benchmark]*Benchmark)
		for k, b := range before.index(naming{keep[0], keepPackage}) {
			if b != nil && others[k] != nil {
				partner[b] = others[k]
			}
		}
		if len(partner) > len(best) {
			best = partner
		}
	}
	return best
}

// index finds benchmarks by name. A name that several have maps to nil.
func (f *File) index(n naming) map[key]*Benchmark {
	index := make(map[key]*Benchmark, len(f.Benchmarks))
	for _, b := range f.Benchmarks {
		k := key{name: b.Name}
		if n.keepSuffix {
			k.name += b.Suffix
		}
		if n.keepPackage {
			k.pkg = b.Package()
		}
		if _, taken := index[k]; taken {
			b = nil
		}
		index[k] = b
	}
	return index
}
