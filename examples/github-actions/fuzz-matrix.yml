# A nightly campaign in four shards. Copy it to .github/workflows, and put your
# program in place of ./serve-cases.
name: schedkern campaign

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: go install github.com/schedkern/schedkern/cmd/schedkern@latest
        env:
          CGO_ENABLED: "0"
      - name: Fuzz
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        # All shards of a run share its number as their seed.
        run: schedkern fuzz --exec ./serve-cases --seed "$GITHUB_RUN_NUMBER" --count 200000 --shard "$SHARD" --out findings
      - uses: actions/upload-artifact@v6
        if: failure()
        with:
          name: findings-${{ matrix.shard }}
          path: findings
