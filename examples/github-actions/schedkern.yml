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
      # Put a release or a commit in place of main, to choose when the gate changes.
      - uses: schedkern/schedkern@main
        with:
          packages: ./...
