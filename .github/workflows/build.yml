name: Test and bundle

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  run:
    name: ${{ matrix.task }} on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs the glibc that it was built with, or a later one.
        system: [ubuntu-22.04, windows-latest, macos-latest]
        task: [test, bundle]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python run.py ${{ matrix.task }}
      - if: matrix.task == 'bundle'
        uses: actions/upload-artifact@v5
        with:
          name: logit-explorer-${{ runner.os }}
          path: dist/
          compression-level: 0
          if-no-files-found: error
