package drfref

import (
	"cmp"
	"slices"
)

// Shares returns the share of each of many holdings. It trusts its input.
func Shares(total Resources, held []Resources) []float64 {
	var shares []float64
	for _, h := range held {
		shares = append(shares, Volcano2020.share(total, h))
	}
	return shares
}

// JobsByShare returns the indices of shares, lowest share first and ties by index.
func JobsByShare(shares []float64) []int {
	jobs := make([]int, len(shares))
	for i := range jobs {
		jobs[i] = i
	}
	slices.SortFunc(jobs, func(a, b int) int { return cmp.Or(cmp.Compare(shares[a], shares[b]), cmp.Compare(a, b)) })
	return jobs
}
