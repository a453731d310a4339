package strictjson

// Size is what decoding a JSON value would cost, beyond its bytes.
type Size struct {
	Objects  int // in all
	Members  int // of all objects and lists
	Names    int // different keys, up to mostNames
	Keys     int // of the widest object
	Items    int // of the longest list
	TopItems int // of the longest list that is a member of the value itself
}

const mostNames = 80 // the most resources of a case, and some keys of its own

// Measure sizes up data in one quick pass that builds little, so that what is
// too large can be refused before it fills the memory. An empty list or object
// counts as having one member. The size of bad JSON means nothing.
func Measure(data []byte) (size Size) {
	const deepest = 10_000 // the decoder refuses more
	type container struct {
		list    bool
		members int
	}
	var open []container
	var lastString []byte
	names := map[string]bool{}
	for i := 0; i < len(data) && len(open) <= deepest; i++ {
		switch data[i] {
		case '"':
			end := min(endOfString(data, i), len(data))
			lastString, i = data[i:end], end
			continue
		case ':':
			if size.Names < mostNames && !names[string(lastString)] {
				names[string(lastString)] = true
				size.Names++
			}
			continue
		case '}', ']':
			open = open[:max(len(open)-1, 0)]
			continue
		case '{':
			size.Objects++
			open = append(open, container{})
		case '[':
			open = append(open, container{list: true})
		case ',':
			if len(open) == 0 {
				return size
			}
		default:
			continue
		}
		inner := &open[len(open)-1]
		inner.members++
		size.Members++
		if !inner.list {
			size.Keys = max(size.Keys, inner.members)
			continue
		}
		size.Items = max(size.Items, inner.members)
		if len(open) == 2 {
			size.TopItems = max(size.TopItems, inner.members)
		}
	}
	return size
}

// endOfString returns the index of the quote that closes the one at start.
func endOfString(data []byte, start int) int {
	i := start + 1
	for ; i < len(data) && data[i] != '"'; i++ {
		if data[i] == '\\' {
			i++
		}
	}
	return i
}
