# Builds the command and the wheel on each system, has both solve Nim Game there, and drafts a release for a tag.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, runner: ubuntu-24.04 }
          - { name: linux-arm64, runner: ubuntu-24.04-arm }
          - { name: macos-arm64, runner: macos-15 }
          - { name: macos-x86_64, runner: macos-15-intel }
          - { name: windows-x86_64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"

      - name: Test the kernels on this processor
        run: cargo test --locked -p lastone-core --lib values

      # Zig links against glibc 2.17, the oldest that Rust supports, whichever one the runner has.
      - name: Build the command and the wheel for Linux
        if: runner.os == 'Linux'
        run: |
          python -m pip install cargo-zigbuild maturin ziglang
          target=$(uname -m)-unknown-linux-gnu
          cargo zigbuild --locked --release -p lastone --target "$target.2.17"
          cp "target/$target/release/lastone" target/release
          maturin build --locked --release --out dist --target-dir target/wheel --zig --compatibility manylinux2014
      - name: Build the command and the wheel for other systems
        if: runner.os != 'Linux'
        run: |
          python -m pip install maturin
          cargo build --locked --release -p lastone
          maturin build --locked --release --out dist --target-dir target/wheel

      - name: Try the command
        run: target/release/lastone solve nim-game '10^18+1' | grep 'take 1, leaving 1000000000000000000'
      - name: Pack the command
        env:
          FOLDER: lastone-${{ matrix.name }}
        run: |
          mkdir "$FOLDER"
          cp README.md LICENSE-APACHE LICENSE-MIT crates/lastone-plot/FONT-LICENSE "$FOLDER"
          if [[ $RUNNER_OS == Windows ]]; then
            cp target/release/lastone.exe "$FOLDER"
            7z a "dist/$FOLDER.zip" "$FOLDER"
          else
            cp target/release/lastone "$FOLDER"
            tar -czf "dist/$FOLDER.tar.gz" "$FOLDER"
          fi
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -c 'import lastone; assert "take 1" in str(lastone.Game("nim-game").solve(10**18 + 1).move)'

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: pipx run maturin sdist --out dist
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          (cd dist && sha256sum -- *) >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/* SHA256SUMS
