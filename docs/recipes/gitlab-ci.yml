# Save as .gitlab-ci.yml, and set the CI/CD variable NOUGHTS_REPOSITORY to the address that you clone
# noughts from. Change BUILD if your program is built another way.
noughts:
  image: rust:1-bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables:
        HISTORY: pull
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      variables:
        HISTORY: pull-push
  variables:
    BUILD: g++ -std=c++20 -O2 *.cpp -o hw8
    BENCH: --instrument --commands create_graph,place --samples 1
    GIT_DEPTH: "0"
  cache:
    key: noughts-history
    paths: [history]
    policy: $HISTORY
    when: always
    unprotect: true
  before_script:
    - |
      apt-get update && apt-get install --yes valgrind
      cargo install --locked --git "$NOUGHTS_REPOSITORY" noughts
  script:
    - |
      sh -c "$BUILD"
      noughts generate --out cases --cases 20 --topics basic
      noughts check cases --program ./hw8 --junit junit.xml --totals --format table
    - |
      read -ra options <<< "$BENCH"
      noughts bench "${options[@]}" --program hw8=./hw8 --out "history/$CI_COMMIT_SHA.csv"
      git worktree add --force --detach base "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD^}"
      (cd base && sh -c "$BUILD")
      noughts bench "${options[@]}" --program hw8=base/hw8 --out base.csv
      noughts compare base.csv "history/$CI_COMMIT_SHA.csv" --strict --format markdown | tee summary.md
    - |
      status=0
      noughts trend history --tolerance 5 --out site --format markdown | tee -a summary.md || status=$?
      # The first run has no history to be judged by.
      [[ $status == 4 ]] || exit "$status"
  artifacts:
    when: always
    expose_as: noughts
    paths: [summary.md, site/]
    reports:
      junit: junit.xml
