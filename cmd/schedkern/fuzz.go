package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/schedkern/schedkern/fuzz"
)

const campaignCases = 10_000

func newFuzzCommand() *cobra.Command {
	var flags huntFlags
	var campaign fuzz.CampaignOptions
	var shard string
	cmd := &cobra.Command{
		Use:   "fuzz",
		Short: "Run a long campaign of generated cases, and save what it finds",
		Long: `Run a long campaign of generated cases on all cores, and save what it finds.

Findings are shrunk, and one of each kind is written as a case file that check
replays. An interrupt keeps them. The shards of one seed and count together run
exactly the cases of the whole campaign, and their folders merge by copying.`,
		Example: `  schedkern fuzz --time 10m
  schedkern fuzz --exec 'java examples/exec/YarnCompare.java' --count 1000000 --shard 0/4 --out findings`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if campaign.Shard, campaign.Shards, err = parseShard(shard); err != nil {
				return err
			}
			if !cmd.Flags().Changed("count") && !cmd.Flags().Changed("time") {
				flags.Count = campaignCases
			}
			return flags.hunt(cmd, func(opts fuzz.Options) (fuzz.Report, error) {
				campaign.Options = opts
				return fuzz.Campaign(cmd.Context(), campaign)
			})
		},
	}
	flags.register(cmd, "generate `N` cases for each kernel, over all shards (default 10000)")
	cmd.Flags().DurationVar(&campaign.Time, "time", 0, "run for `D`, such as 90s or 8h, in place of a count")
	cmd.Flags().StringVar(&shard, "shard", "0/1", "run only part `I/N` of the cases, with I from 0")
	cmd.Flags().StringVar(&campaign.Dir, "out", "findings", "write findings into `DIR`")
	return cmd
}

func parseShard(text string) (shard, shards int, err error) {
	i, n, _ := strings.Cut(text, "/")
	shard, errI := strconv.Atoi(i)
	shards, errN := strconv.Atoi(n)
	if errI != nil || errN != nil || shards < 1 {
		return 0, 0, fmt.Errorf("--shard %q: want I/N, such as 0/4", text)
	}
	return shard, shards, nil
}
