# Save as .gitlab-ci.yml. Push a copy of noughts to a public project of your own, and set the CI/CD
# variable NOUGHTS_REPOSITORY to its HTTPS address.
noughts:
  image: rust:1-bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables: { GIT_DEPTH: "0" }
  cache: { key: noughts, paths: [.tools], when: always }
  script:
    - cargo install --locked --git "$NOUGHTS_REPOSITORY" --root .tools noughts
    - |
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}}
      [[ $base =~ [^0] ]] || base=HEAD^
      .tools/bin/noughts gate --base "$base" --junit junit.xml
  artifacts: { when: always, reports: { junit: junit.xml } }
