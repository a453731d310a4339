# Copy this file to .github/workflows/ and change the two package lists.
name: schedkern

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: schedkern-${{ github.ref }}
  cancel-in-progress: true

jobs:
  laws:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # Law suites are ordinary tests. Name the packages that hold yours.
      - run: go test ./...

  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      # This checks out the pull request merged into its target branch, so the
      # first parent is the target, and the difference is the pull request alone.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Install schedkern
        # Put a version in place of latest, to choose when the gate changes.
        run: go install github.com/schedkern/schedkern/cmd/schedkern@latest
        env:
          CGO_ENABLED: "0"
          GOTOOLCHAIN: auto # schedkern may need a newer Go than your module
      # Name the packages to gate. Each benchmark runs for up to 10 seconds.
      - name: Compare with the target branch
        run: schedkern gate --base 'HEAD^1' --out "$RUNNER_TEMP/gate" ./...
      - name: Show the verdict on the run's page
        if: ${{ !cancelled() }}
        run: |
          if [ -f "$RUNNER_TEMP/gate/verdict.md" ]; then
            cat "$RUNNER_TEMP/gate/verdict.md" >> "$GITHUB_STEP_SUMMARY"
          fi
      - name: Keep the samples
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: schedkern-gate
          path: ${{ runner.temp }}/gate
          if-no-files-found: ignore
