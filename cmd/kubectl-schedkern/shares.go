package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/cluster"
	"github.com/schedkern/schedkern/cmd/kubectl-schedkern/internal/shares"
)

func newSharesCommand(o *options) *cobra.Command {
	var label string
	cmd := &cobra.Command{
		Use:   "shares",
		Short: "Give each namespace's dominant share of the cluster",
		Args:  cobra.NoArgs,
		RunE: o.answering(func(_ *cobra.Command, c *cluster.Cluster) (answer, error) {
			c.Expect(cluster.Pods)
			all, err := shares.Of(c, label)
			return newSharesAnswer(cmp.Or(label, "namespace"), all), err
		}),
	}
	cmd.Flags().StringVar(&label, "by", "", "Group the pods by their value of this `label`, and not by namespace")
	return cmd
}

type sharesAnswer struct {
	header
	By     string  `json:"by"`
	Shares []share `json:"shares"`
}

type share struct {
	Name     string                `json:"name"`
	Pods     int                   `json:"pods"`
	Share    float64               `json:"share"`
	Dominant []corev1.ResourceName `json:"dominant"`
	holdings []string
}

func newSharesAnswer(by string, all []shares.Share) *sharesAnswer {
	a := &sharesAnswer{By: by, Shares: []share{}}
	for _, s := range all {
		row := share{Name: s.Name, Pods: s.Pods, Share: s.Share, Dominant: []corev1.ResourceName{}}
		for _, h := range s.Dominant {
			row.Dominant = append(row.Dominant, h.Resource)
			row.holdings = append(row.holdings, fmt.Sprintf("%s (%s of %s)", h.Resource, cluster.Format(h.Resource, h.Held), cluster.Format(h.Resource, h.Total)))
		}
		a.Shares = append(a.Shares, row)
	}
	return a
}

func (a *sharesAnswer) print(w io.Writer) error {
	p := newPrinter(w)
	p.row(strings.ToUpper(a.By), "PODS", "SHARE", "DOMINANT RESOURCES")
	for _, s := range a.Shares {
		p.row(s.Name, strconv.Itoa(s.Pods), percent(s.Share), cmp.Or(strings.Join(s.holdings, ", "), "<none>"))
	}
	return p.Flush()
}
