package stormref

import (
	"cmp"
	"slices"

	"github.com/schedkern/schedkern/kernels"
)

// RankIn is the input of storm.rank.
type RankIn struct {
	Request Resources `json:"request"`
	Objects []Object  `json:"objects"`
}

// An Object is a rack or a node.
type Object struct {
	ID        string    `json:"id"`
	Existing  int64     `json:"existing"` // executors of the same topology that it holds
	Available Resources `json:"available"`
}

// RankOut is the answer of storm.rank: ids, best first, and their scores.
type RankOut struct {
	Order  []string  `json:"order"`
	Scores []float64 `json:"scores"`
}

// Rank orders racks, or the nodes of one rack, for an executor.
func Rank(in RankIn) (RankOut, error) {
	names, err := checkRank(in)
	if err != nil {
		return RankOut{}, err
	}
	total := sumAvailable(in.Objects)
	if err := checkAmounts(total); err != nil {
		return RankOut{}, err
	}
	var out RankOut
	for _, r := range rank(names, in.Request, total, in.Objects) {
		out.Order = append(out.Order, r.ID)
		out.Scores = append(out.Scores, r.score)
	}
	return out, nil
}

// checkRank returns the resource order of a valid input.
func checkRank(in RankIn) ([]string, error) {
	vectors := []Resources{in.Request}
	var ids []string
	for _, o := range in.Objects {
		vectors = append(vectors, o.Available)
		ids = append(ids, o.ID)
	}
	names, err := resourceOrder(vectors...)
	if err := cmp.Or(err, checkLimit("MaxNodes", kernels.MaxNodes, len(ids)), checkCells(names, len(ids))); err != nil {
		return nil, err
	}
	for _, o := range in.Objects {
		if o.Existing < 0 {
			return nil, outOfRange("object %q holds %d executors", o.ID, o.Existing)
		}
	}
	return names, cmp.Or(checkUnique("object", ids), checkAmounts(vectors...))
}

func sumAvailable(objects []Object) Resources {
	total := Resources{}
	for _, o := range objects {
		for name, amount := range o.Available {
			total[name] += amount
		}
	}
	return total
}

// A ranked object knows its score and its index in the list that was ranked.
type ranked struct {
	Object
	index int
	score float64
}

func rank(names []string, request, total Resources, objects []Object) []ranked {
	ranking := make([]ranked, len(objects))
	for i, o := range objects {
		signed := Resources{}
		for name, amount := range o.Available {
			if generic(name) && request[name] == 0 {
				amount = -amount
			}
			signed[name] = amount
		}
		ranking[i] = ranked{o, i, availability(names, total, signed).Average}
	}
	slices.SortFunc(ranking, func(a, b ranked) int {
		if c := cmp.Or(cmp.Compare(b.Existing, a.Existing), cmp.Compare(b.score, a.score)); c != 0 {
			return c
		}
		return compareIDs(a.ID, b.ID)
	})
	return ranking
}
