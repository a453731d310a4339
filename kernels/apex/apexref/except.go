package apexref

import (
	"strings"

	"github.com/schedkern/schedkern/kernels"
)

// NodesExceptIn is the input of apex.nodes_except.
type NodesExceptIn struct {
	Hosts  []string `json:"hosts"`
	Except []string `json:"except"`
}

// NodesExceptOut is the answer of apex.nodes_except.
type NodesExceptOut struct {
	Hosts []string `json:"hosts"`
}

// NodesExcept lists the nodes to blacklist so that a request can land only on
// the excepted ones.
func NodesExcept(in NodesExceptIn) (NodesExceptOut, error) {
	if err := checkLimit("MaxNodes", kernels.MaxNodes, len(in.Hosts)); err != nil {
		return NodesExceptOut{}, err
	}
	excepted, seen := map[string]bool{}, map[string]bool{}
	for _, name := range in.Except {
		excepted[name] = true
	}
	var out NodesExceptOut
	for _, name := range in.Hosts {
		base := name
		if parts := strings.Split(name, ":"); len(parts) == 2 && parts[0] != "" {
			base = parts[0]
		}
		if !seen[name] && !excepted[name] && !excepted[base] {
			out.Hosts = append(out.Hosts, base)
		}
		seen[name] = true
	}
	return out, nil
}
