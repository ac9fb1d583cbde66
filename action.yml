name: Mendel review
description: Posts what a pull request does differently, and uploads the findings to code scanning

inputs:
  directory:
    description: The folder of the Maven or Gradle project
    default: .
  fail-on:
    description: The kinds of finding that fail the job, with commas between them
    default: ""
  comment:
    description: Whether to post the review as a comment, which needs `pull-requests write`
    default: "true"
  sarif:
    description: Whether to upload the findings, which needs `security-events write`
    default: "true"

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: echo "hash=$(cd "$GITHUB_ACTION_PATH" && find Cargo.* crates worker -type f | sort | xargs cat | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
    - id: binary
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/mendel/bin
        key: mendel-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/crates/mendel" --root "$RUNNER_TEMP/mendel"
    - id: review
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        FAIL_ON: ${{ inputs.fail-on }}
        RANGE: ${{ github.event.pull_request.base.sha }}...${{ github.event.pull_request.head.sha }}
        REPORTS: ${{ runner.temp }}/mendel
      run: |
        status=0
        "$REPORTS/bin/mendel" review "$RANGE" -C "$DIRECTORY" ${FAIL_ON:+--fail-on "$FAIL_ON"} \
          --format markdown --sarif "$REPORTS/review.sarif" --html "$REPORTS/review.html" >"$REPORTS/review.md" || status=$?
        ((status <= 1)) || exit "$status"
        cat "$REPORTS/review.md" >>"$GITHUB_STEP_SUMMARY"
        echo "status=$status" >>"$GITHUB_OUTPUT"
    - uses: actions/upload-artifact@v4
      with:
        name: mendel-review
        path: ${{ runner.temp }}/mendel/review.html
        overwrite: true
    # The token of a pull request from a fork may not comment.
    - if: inputs.comment == 'true' && !github.event.pull_request.head.repo.fork
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/mendel/review.md" --edit-last --create-if-none
    - if: inputs.sarif == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ runner.temp }}/mendel/review.sarif
        category: mendel
    - shell: bash
      env:
        STATUS: ${{ steps.review.outputs.status }}
      run: exit "$STATUS"
