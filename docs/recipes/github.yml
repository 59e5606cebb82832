# Save as .github/workflows/noughts.yml. Push a copy of noughts to a public repository of your own, as
# docs/ci.md shows. OWNER is your account, and COMMIT is the full hash of a commit of that copy.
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
