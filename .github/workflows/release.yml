# Builds the archives and the wheels, tries each on its own system, and for a tag drafts a release with them.
name: release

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
          - { runner: ubuntu-24.04, program: gradus }
          - { runner: ubuntu-24.04-arm, program: gradus }
          - { runner: macos-15, program: gradus.app/Contents/MacOS/gradus }
          - { runner: macos-15-intel, program: gradus.app/Contents/MacOS/gradus }
          - { runner: windows-2025, program: gradus.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo xtask dist
      - name: Grade the example with the archive and with the wheel
        env:
          PROGRAM: ${{ matrix.program }}
        run: |
          mkdir trial
          cd trial
          python -c "import glob, shutil; shutil.unpack_archive(min(glob.glob('../target/dist/gradus-*')))"
          python -m pip install ../target/dist/*.whl
          cd gradus-*/
          flags=(grade example/reviews.csv --teacher example/teacher.csv --scale 0..10 --format csv)
          "./$PROGRAM" "${flags[@]}" > by-archive.csv
          python -m gradus "${flags[@]}" > by-wheel.csv
          cmp by-archive.csv by-wheel.csv
      - name: Test the wheel
        run: |
          python -m pip install "pip>=25.1"
          python -m pip install --group dev
          python -m pytest
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.runner }}
          path: target/dist/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - name: Check the checksums, and that the tag names this version
        working-directory: dist
        run: |
          sha256sum --check -- *.sha256
          ls "gradus-${GITHUB_REF_NAME#v}-"*
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
