#!/usr/bin/env bash
# Builds dist/manyview_*.tar.gz: the R package, with the core and the libraries that it needs.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$PWD/build/r
package=$work/manyview
vendor=$package/src/vendor
architecture=$(dpkg --print-architecture)
source scripts/own-apt.sh

rm -rf "$package"
mkdir -p dist
cp -rL r "$package"
rm -rf "$package"/src/{hnswlib.cmake,fetched}
mkdir -p "$vendor" "$package/inst/licences"
fetch_source highway
fetch_source utf8proc
cp -r /usr/include/{eigen3/Eigen,fast_float,fmt,hnswlib,nlohmann,xxhash.h} "$sources/highway/hwy" \
  "$sources"/utf8proc/utf8proc{.h,.c,_data.c} "$vendor"
rm -r "$vendor"/hwy/{examples,tests,contrib/{algo,bit_pack,dot,image,sort}} "$vendor"/Eigen/src/misc/lapacke.h
find "$vendor/hwy" -name '*.cc' -not -name targets.cc -not -name per_target.cc -delete
for library in eigen3 fast-float fmt hnswlib hwy utf8proc xxhash; do
  cp -L "/usr/share/doc/lib$library-dev/copyright" "$package/inst/licences/$library.txt"
done
cp /usr/share/doc/nlohmann-json3-dev/copyright "$package/inst/licences/nlohmann-json.txt"

# Nothing in an R package may end the process, write past R's console, or hide a compiler's warning.
sed -i -e 's/#include <atomic>/&\n#include <stdexcept>/' -e 's/fprintf(stderr,/snprintf(nullptr, 0,/' \
  -e '/fflush(stderr)/d' -e 's/abort();/throw std::runtime_error(buf);/' "$vendor/hwy/targets.cc"
sed -i '/std::c\(err\|out\) <</s/std::c.*;/;/' "$vendor/hnswlib/hnswalg.h"
grep -rlE '^\s*#\s*pragma +(GCC|clang) +diagnostic +ignored' "$vendor" |
  xargs sed -i -E '/^\s*#\s*pragma +(GCC|clang) +diagnostic +ignored/d'

cd dist
rm -f manyview_*.tar.gz
R CMD build "$package" "$@"
