name: schedkern gate
description: Fail if a change makes Go benchmarks slower, and show the verdict in the job summary

inputs:
  base:
    description: >-
      The revision to compare with, which the clone must hold. By default it is the
      target of a pull request or a merge queue, or the commit before a push
  packages:
    description: Package patterns, with white space between them
    default: ./...
  flags:
    description: More flags for schedkern gate, with white space between them and no quotes
  working-directory:
    description: The folder to run in
    default: .
  artifact:
    description: The name of the artifact that keeps the samples, or "" for none
    default: schedkern-gate

outputs:
  results:
    description: The folder that holds verdict.json, verdict.md, base.txt and work.txt
    value: ${{ steps.gate.outputs.results }}

runs:
  using: composite
  steps:
    # Built from the action's own source, so that the action's version is the tool's.
    - name: Install schedkern
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOFLAGS: -mod=readonly
        GOTOOLCHAIN: auto # it may need a newer Go than the module under test
        GOWORK: "off"
      run: go -C "$GITHUB_ACTION_PATH" build -buildvcs=false -o "$RUNNER_TEMP/schedkern-bin/" ./cmd/schedkern

    - name: Compare the benchmarks
      id: gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_BASE: ${{ inputs.base || github.event.merge_group.base_sha || github.event_name == 'push' && github.event.before || '' }}
        GATE_FLAGS: ${{ inputs.flags }}
        GATE_PACKAGES: ${{ inputs.packages }}
      run: |
        # A pull request is checked out merged into its target, which is then the first parent.
        if [[ -z $GATE_BASE && $GITHUB_EVENT_NAME == pull_request && $(git rev-parse HEAD) == "$GITHUB_SHA" ]]; then
          GATE_BASE='HEAD^1'
        fi
        if [[ -z $GATE_BASE ]]; then
          echo "::error::Set the input base: this event and checkout do not tell what to compare with."
          exit 2
        fi
        results=$(mktemp -d "$RUNNER_TEMP/schedkern-gate.XXXXXX")
        echo "results=$results" >> "$GITHUB_OUTPUT"
        read -r -d '' -a words <<< "$GATE_FLAGS $GATE_PACKAGES" || true
        exec "$RUNNER_TEMP/schedkern-bin/schedkern" gate --base "$GATE_BASE" --out "$results" "${words[@]}"

    - name: Write the job summary
      if: ${{ !cancelled() }}
      shell: bash
      env:
        GATE_RESULTS: ${{ steps.gate.outputs.results }}
      run: |
        if [[ -n $GATE_RESULTS && -f $GATE_RESULTS/verdict.md ]]; then
          cat "$GATE_RESULTS/verdict.md"
        else
          printf '### Benchmarks: no verdict\n\nThe gate could not finish. The log has the cause.\n'
        fi >> "$GITHUB_STEP_SUMMARY"

    - name: Keep the samples
      if: ${{ !cancelled() && inputs.artifact != '' && steps.gate.outputs.results != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.gate.outputs.results }}
        if-no-files-found: ignore
