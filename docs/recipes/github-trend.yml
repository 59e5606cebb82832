# github.yml, with two more steps that fail when many small slowdowns have added up.
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/noughts@COMMIT
      - uses: actions/cache@v6
        with:
          path: history
          key: noughts-history-${{ github.run_id }}
          restore-keys: noughts-history-
      - shell: bash
        run: |
          noughts bench --program main=. --samples 1 --out "history/$GITHUB_SHA.csv"
          # The first run has no history to be judged by.
          if [[ $(find history -name '*.csv' | wc -l) -gt 1 ]]; then
            noughts trend history --tolerance 25 --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
          fi
