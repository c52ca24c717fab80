#!/usr/bin/env bash
# The quick part of `make portable`: each other system's compiler reads the sources, and builds nothing.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$PWD/build/syntax
mkdir -p "$work/include"
# The dependencies' headers, without those of this machine's C library.
ln -sf /usr/include/{CLI,eigen3/Eigen,expat*.h,fast_float,fmt,hdf5/serial/*.h,hnswlib,hwy,liblzf/lzf.h} \
  /usr/include/{nlohmann,utf8proc.h,xxhash.h,zconf.h,zip*.h,zlib.h} /usr/include/*/expat_config.h "$work/include"
for folder in $(find src cli -name '*.cpp' -not -path 'src/kernels/*' -printf '%h\n' | sort -u); do
  printf '#include "%s"\n' "$folder"/*.cpp > "$work/${folder//\//_}.cpp"
done
flags="-std=c++20 -fsyntax-only -DMANYVIEW_VERSION='\"\"' -DNOMINMAX -I. -Iinclude -Isrc -Icli -isystem $work/include"
libcxx="clang++-19 -stdlib=libc++ -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW"
{
  printf "aarch64-linux-gnu-g++ $flags %s\n" src/kernels/*.cpp "$work"/src_{base,platform}.cpp
  printf "x86_64-w64-mingw32-g++-posix $flags %s\n" "$work"/{cli*,src_api,src_base,src_io,src_io_text,src_io_formats_xlsx,src_platform}.cpp
  printf "$libcxx $flags %s\n" "$work"/*.cpp
} | xargs -d '\n' -n 1 -P "$(nproc)" sh -c
