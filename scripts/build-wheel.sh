#!/usr/bin/env bash
# Builds dist/manyview-*.whl, with the native libraries that it needs and their licences.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$PWD/build/wheel
rm -rf "$work"/{built,repaired,unpacked}
mkdir -p "$work" dist

# HDF5 and expat are linked statically. Shared HDF5 would bring curl and some thirty more libraries
# for its S3 driver, and auditwheel would leave expat out, though slim containers lack it.
# Debian builds static libraries for programs: they take stdout and stderr to lie at a fixed
# distance, which in Python's extension they do not. So they get copies of their own.
gcc -x c -c -fPIC -fvisibility=hidden -o "$work/shims.o" - << 'END'
#include <stdio.h>
#include <unistd.h>
FILE *own_stdout, *own_stderr;
__attribute__((constructor)) static void copy(void) { own_stdout = stdout, own_stderr = stderr; }
// expat salts its hashes with this, which would otherwise need glibc 2.36.
void arc4random_buf(void *to, size_t size) { getentropy(to, size); }
END
for archive in libhdf5_serial.a libexpat.a; do
  objcopy --redefine-sym stdout=own_stdout --redefine-sym stderr=own_stderr \
    "$(gcc -print-file-name=$archive)" "$work/$archive"
  ar rs "$work/$archive" "$work/shims.o"
done
python -m build --wheel --no-isolation --outdir "$work/built" -Cbuild-dir="$work/cmake" \
  -Ccmake.define.EXPAT_LIBRARY="$work/libexpat.a" \
  -Ccmake.define.HDF5_LIBRARY="-L$work -l:libhdf5_serial.a -l:libsz.a -l:libaec.a -lz -lm -ldl"
auditwheel repair --wheel-dir "$work/repaired" "$work"/built/*.whl
wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl
contents=$(echo "$work"/unpacked/*)

# The packages compiled in, then those whose libraries auditwheel copied as NAME-HASH.so.N.
packages=(libaec-dev libcli11-dev libeigen3-dev libexpat1-dev libfast-float-dev libhdf5-dev
  libhnswlib-dev libxxhash-dev nlohmann-json3-dev)
for library in "$contents"/manyview.libs/*; do
  original=$(basename "$library" | sed -E 's/-[0-9a-f]{8}\./\./')
  packages+=("$(dpkg-query --search "*/$(gcc -print-multiarch)/$original" | cut -d: -f1 | uniq)")
done

licences=$(echo "$contents"/*.dist-info)/licenses/bundled
mkdir -p "$licences"
for package in "${packages[@]}"; do
  cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"
done
# Debian's notices point to one copy of each common licence.
grep -ohE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$licences"/* | sort -u |
  xargs cp --target-directory "$licences"
nanobind=$(dirname "$(python -m nanobind --cmake_dir)")
cp "$nanobind"-*.dist-info/licenses/LICENSE "$licences/nanobind.txt"
# nanobind's hash map carries its licence at the head of its source.
sed '/\*\//q' "$nanobind/ext/robin_map/include/tsl/robin_map.h" > "$licences/robin-map.txt"

wheel pack --dest-dir dist "$contents"
