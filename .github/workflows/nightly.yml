# Soaks the newest upstream releases. See docs/nightly.md.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      duration:
        description: How long each shard soaks, at most 5h
        default: 2h
      seed:
        description: The seed of an earlier night, to repeat its draws

permissions:
  contents: read

concurrency: nightly

defaults:
  run:
    shell: bash

env:
  WEDGE_CACHE: ${{ github.workspace }}/.wedge-cache

jobs:
  fetch:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    outputs:
      use: ${{ steps.fetch.outputs.use }}
      seed: ${{ inputs.seed || github.run_id }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # Here too, since wedge fetches nothing for a scenario that it could not run.
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Build wedge
        run: go build -o bin/wedge ./cmd/wedge
      - name: Pin the latest releases, and fetch every binary
        id: fetch
        env:
          # A new release may need a newer Go to build.
          GOTOOLCHAIN: auto
        # The shards get versions, not `latest`, which could move during the night.
        run: |
          latest() { # SCENARIO SUBJECT
            bin/wedge fetch "$1" --arms candidate --use "$2=latest" | awk -v name="$2" '$1 == name && !found++ { print $2 } END { exit !found }'
          }
          kueue=$(latest stale-retry kueue)
          karpenter=$(latest stuck-nodeclaim karpenter)
          kubernetes=$(latest ghost-pod kubelet)
          use=("--use=kueue=$kueue" "--use=karpenter=$karpenter" "--use=kubernetes=$kubernetes")
          bin/wedge fetch "${use[@]}"
          echo "use=${use[*]}" >> "$GITHUB_OUTPUT"
      # An artifact would lose the files' modes without tar.
      - name: Pack
        run: |
          tar -cf wedge.tar bin/wedge
          tar -cf cache.tar .wedge-cache
      - uses: actions/upload-artifact@v6
        with:
          name: wedge
          path: wedge.tar
          retention-days: 3
          overwrite: true
      - uses: actions/upload-artifact@v6
        with:
          name: cache
          path: cache.tar
          compression-level: 1
          retention-days: 1
          overwrite: true

  # Every scenario on its own versions, since CI runs only the core.
  catalogue:
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run
        env:
          GOTOOLCHAIN: auto
        run: make catalogue CATALOGUE='--out catalogue'
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: catalogue
          path: catalogue
          retention-days: 14
          overwrite: true

  soak:
    needs: fetch
    runs-on: ubuntu-24.04
    timeout-minutes: 350
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - uses: actions/download-artifact@v7
        with:
          name: wedge
      - uses: actions/download-artifact@v7
        with:
          name: cache
      - name: Unpack
        run: tar -xf wedge.tar && tar -xf cache.tar && rm cache.tar
      - name: Soak
        env:
          USE: ${{ needs.fetch.outputs.use }}
          SEED: ${{ needs.fetch.outputs.seed }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
          DURATION: ${{ inputs.duration || '2h' }}
        # No release fixes ghost-pod. With exec, a cancelled job's signal reaches wedge.
        run: |
          read -ra use <<< "$USE"
          exec bin/wedge run "${use[@]}" --expect ghost-pod=not-fixed \
            --for "$DURATION" --seed "$SEED" --shard "$SHARD/$SHARDS" --out "shard-$SHARD"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}
          retention-days: 14
          overwrite: true

  judge:
    needs: [fetch, soak]
    # A shard that failed is named in the report, which then cannot pass.
    if: ${{ !cancelled() && needs.fetch.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      actions: read
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: wedge
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
      - name: Get the journals of earlier nights
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        # Failed nights count too, or a bad one would never become the baseline.
        run: |
          gh run list --workflow nightly.yml --branch "$GITHUB_REF_NAME" --event schedule --status completed \
            --limit 30 --json databaseId --jq '.[].databaseId' > nights.txt
          while read -r night; do
            gh run download "$night" --name journals --dir "baselines/$night" || {
              echo "::notice::Run $night left no journals."
              rm -rf "baselines/$night"
            }
          done < nights.txt
      - name: Merge and judge
        run: |
          tar -xf wedge.tar
          shopt -s nullglob
          report=(bin/wedge report shards)
          nights=(baselines/*)
          if ((${#nights[@]})); then report+=(--baseline baselines); fi
          status=0
          "${report[@]}" --out report || status=$?
          if [[ $status != 2 ]]; then
            "${report[@]}" -o markdown >> "$GITHUB_STEP_SUMMARY" || [[ $? == "$status" ]]
            "${report[@]}" -o junit > report/junit.xml || [[ $? == "$status" ]]
          fi
          exit "$status"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && hashFiles('report/report.json') != '' }}
        with:
          name: report
          path: report
          overwrite: true
      # Only shards that merged, so that tomorrow can read them.
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && hashFiles('report/report.json') != '' }}
        with:
          name: journals
          path: shards/**/journal.jsonl
          retention-days: 35
          overwrite: true
