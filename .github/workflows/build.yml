name: build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  MAVEN_ARGS: --batch-mode --no-transfer-progress

jobs:
  natives:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
          - { platform: windows-x86_64, runner: windows-2022 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          # The last one is the default, and child JVMs run on both.
          java-version: |
            25
            17
          cache: maven
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rust
        run: |
          rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
          rustup default 1.95.0

      - name: Lint, build, cross-build and test
        if: matrix.platform == 'linux-x86_64'
        run: |
          rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu
          .ci/run
      # The whole suite compares with stock JCuda's natives, and so runs on x86-64 Linux alone.
      - name: Build and test
        if: matrix.platform != 'linux-x86_64'
        run: |
          mvn verify -DskipITs '-Dtest=jcudars/upstream/*Test,jcudars/platform/*Test'
          python -m tools.build.check_natives

      - uses: actions/upload-artifact@v4
        with:
          name: natives-${{ matrix.platform }}
          path: target/jcuda-rs-natives-${{ matrix.platform }}.*
          if-no-files-found: error

  jar:
    needs: natives
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - name: Pack every platform into one jar
        run: |
          mkdir -p target/natives
          for archive in archives/*.tar.gz; do tar -xf "$archive" -C target/natives; done
          unzip -q archives/*.zip -d target/natives
          mvn package -DskipTests -DskipNatives
      - uses: actions/upload-artifact@v4
        with:
          name: jcuda-rs-jar
          path: target/jcuda-rs.jar
          if-no-files-found: error
