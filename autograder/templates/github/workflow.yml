# Grades each push. The report is on the run's summary page.
name: Corelab
on: [push, workflow_dispatch]
permissions:
  contents: read
concurrency:
  group: corelab-${{ github.ref }}
  cancel-in-progress: true
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    container:
      image: "@IMAGE@"
      options: --user root
    strategy:
      fail-fast: false
      matrix:
        lab: ["@LABS@"]
    steps:
      - uses: actions/checkout@v4
      - name: Grade
        run: corelab grade ${{ matrix.lab }} --from . --summary "$GITHUB_STEP_SUMMARY"
