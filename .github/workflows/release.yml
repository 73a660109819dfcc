name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

# Nothing is cached here: a release is built from its sources alone.
jobs:
  build:
    name: The command and the wheel for ${{ matrix.name }}
    strategy:
      matrix:
        include:
          - { name: linux-x86-64, system: ubuntu-24.04 }
          - { name: linux-arm64, system: ubuntu-24.04-arm }
          - { name: windows-x86-64, system: windows-latest }
          - { name: macos-arm64, system: macos-latest }
          - { name: macos-x86-64, system: macos-15-intel }
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: 2_28
      - run: pip install dist/*.whl && sandtide demo
      - run: rustup update stable --no-self-update
      - run: cargo install --locked --path crates/sandtide-cli --root built --target-dir built/target
      - run: built/bin/sandtide demo
      - run: |
          cp LICENSE-* built/bin
          python -c "import shutil; shutil.make_archive('dist/sandtide-${{ matrix.name }}', 'zip', 'built/bin')"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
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
      - run: rustup update stable --no-self-update && rustup target add wasm32-unknown-unknown
      - run: scripts/build-web && scripts/build-qgis
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
