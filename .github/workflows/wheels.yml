name: Wheels

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v4
      # On Linux, the container that builds the wheels fetches its own.
      - name: Fetch vcpkg
        if: runner.os != 'Linux'
        shell: bash
        run: |
          git clone https://github.com/microsoft/vcpkg "$RUNNER_TEMP/vcpkg"
          echo "CMAKE_TOOLCHAIN_FILE=$RUNNER_TEMP/vcpkg/scripts/buildsystems/vcpkg.cmake" >> "$GITHUB_ENV"
      - name: Let delvewheel find the libraries
        if: runner.os == 'Windows'
        shell: bash
        run: |
          echo "CMAKE_ARGS=-DVCPKG_INSTALLED_DIR=C:/vcpkg-installed" >> "$GITHUB_ENV"
          echo "C:/vcpkg-installed/x64-windows/bin" >> "$GITHUB_PATH"
      - run: pipx run 'cibuildwheel==3.*'
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl

  homebrew:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: make demo test
