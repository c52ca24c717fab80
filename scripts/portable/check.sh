#!/usr/bin/env bash
# Usage: check.sh arm|windows|libcxx|macos [ARGUMENTS OF CTEST]
# Builds for that system in build/SYSTEM, and tests it where this machine can run it.
set -euo pipefail
cd "$(dirname "$0")/../.."
system=$1
shift
work=$PWD/build/$system
export WINEDEBUG=-all WINEPREFIX=$work/wine LC_ALL=C.UTF-8
mkdir -p "$work"
scripts/portable/dependencies.sh "$system"

options=(-DMANYVIEW_BUILD_TESTS=ON)
program=$work/bin/manyview
case $system in
  arm) program="qemu-aarch64 -cpu neoverse-n1 -L $work/prefix $program" ;;
  windows)
    program="wine $program.exe"
    # If a test started wine's services, they would keep its output open, and ctest waiting.
    mkdir -p "$WINEPREFIX"
    wineserver --persistent && wineboot > /dev/null 2>&1
    trap 'wineserver --kill' EXIT
    ;;
  # There is no HDF5 to link, so its functions are left to the loader.
  macos) options=(-DHDF5_LIBRARY=-Wl,-undefined,dynamic_lookup) ;;
esac
cmake -G Ninja -B "$work" --toolchain "$PWD/cmake/toolchains/$system.cmake" "${options[@]}"
cmake --build "$work"
if [[ $system == macos ]]; then
  # The example links the core alone, and so leaves nothing to the loader.
  cmake --install "$work" --prefix "$work/prefix/usr" > /dev/null
  cmake -G Ninja -S examples -B "$work/examples" --toolchain "$PWD/cmake/toolchains/macos.cmake"
  exec cmake --build "$work/examples"
fi
MANYVIEW_CLI=$program .venv/bin/python -m pytest tests/cli/test_fixtures.py tests/cli/test_portable.py
ctest --test-dir "$work" --output-on-failure --parallel "$(nproc)" --timeout 7200 "$@"
