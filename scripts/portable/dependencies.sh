#!/usr/bin/env bash
# Usage: dependencies.sh arm|windows|libcxx|macos
# Puts that system's libraries in build/SYSTEM/prefix, from Debian's packages or their sources.
set -euo pipefail
cd "$(dirname "$0")/../.."
system=$1
work=$PWD/build/$system
prefix=$work/prefix/usr
toolchain=$PWD/cmake/toolchains/$system.cmake
[[ ! -e $prefix/done ]] || exit 0
mkdir -p "$prefix"/{include,lib}

architecture=$([[ $system == arm ]] && echo arm64 || dpkg --print-architecture)
source scripts/own-apt.sh

# A CMake project from Debian's source of it, as a static library.
build() {
  local name=$1 inside=$2
  shift 2
  fetch_source "$name"
  [[ $* != *-DSOURCES=* ]] || cp cmake/toolchains/c-library.txt "$sources/$name/CMakeLists.txt"
  echo "Building $name for $system"
  {
    cmake -G Ninja -S "$sources/$name/$inside" -B "$work/$name" --toolchain "$toolchain" \
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O1 -DNDEBUG' -DBUILD_SHARED_LIBS=OFF \
      -DBUILD_TESTING=OFF -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib "$@" &&
      cmake --build "$work/$name" --target install
  } > "$work/$name.log" 2>&1 || { tail -30 "$work/$name.log" && exit 1; }
}

cd "$work/apt/archives"
own_apt download libboost1.74-dev libcli11-dev libeigen3-dev libfast-float-dev libhnswlib-dev \
  libxxhash-dev nlohmann-json3-dev
if [[ $system == arm ]]; then
  own_apt install --download-only --no-install-recommends --yes libexpat1-dev libfmt-dev \
    libgmock-dev libhdf5-dev libhwy-dev liblzf-dev libutf8proc-dev libzip-dev zlib1g-dev
fi
for package in *.deb; do dpkg-deb --extract "$package" "$work/prefix"; done
cd - > /dev/null
# Debian's links lead to the root of the machine.
find "$work/prefix" -lname '/*' -exec sh -c 'ln -sfn "$1$(readlink "$2")" "$2"' - "$work/prefix" {} \;

if [[ $system == macos ]]; then
  .venv/bin/python -m pip install --quiet --upgrade --target "$work/zig" --group macos
  for tool in {cc,c++}' -target aarch64-macos.11.0' ar ranlib; do
    printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$work/zig/ziglang/zig" "$tool" > "$work/zig/${tool%% *}"
    chmod +x "$work/zig/${tool%% *}"
  done
fi
if [[ $system != arm ]]; then
  build highway . -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF
  cp -r "$sources/highway/hwy/contrib" "$prefix/include/hwy" # of which only headers are used
  # This release of Highway has a CMake package only through Debian's patches.
  mkdir -p "$prefix/lib/cmake/hwy"
  cat > "$prefix/lib/cmake/hwy/hwy-config.cmake" << END
add_library(hwy::hwy STATIC IMPORTED)
set_target_properties(hwy::hwy PROPERTIES IMPORTED_LOCATION "$prefix/lib/libhwy.a"
  INTERFACE_INCLUDE_DIRECTORIES "$prefix/include" INTERFACE_COMPILE_DEFINITIONS HWY_STATIC_DEFINE)
END
  build fmtlib . -DFMT_{DOC,TEST}=OFF
  [[ $system == macos ]] || build googletest .
fi
if [[ $system == windows || $system == macos ]]; then
  build zlib . -DNAME=z -DSOURCES='*.c' -DCMAKE_C_FLAGS='-DHAVE_UNISTD_H -Dfdopen=fdopen'
  build utf8proc .
  build liblzf . -DNAME=lzf -DSOURCES=lzf_d.c
  build expat expat -DEXPAT_{SHARED_LIBS,BUILD_{DOCS,EXAMPLES,TESTS,TOOLS}}=OFF
  build libzip . -DBUILD_{DOC,EXAMPLES,REGRESS,TOOLS}=OFF \
    -DENABLE_{BZIP2,COMMONCRYPTO,GNUTLS,LZMA,MBEDTLS,OPENSSL,WINDOWS_CRYPTO}=OFF
fi
if [[ $system == windows ]]; then
  # HDF5 1.10 asks for a header that Windows lacks, and for the digits of long double in a file.
  mkdir -p "$work/hdf5/src/sys"
  touch "$work/hdf5/src/sys/wait.h"
  echo '21;0;' > "$work/hdf5/pac_Cconftest.out"
  build hdf5 . -DHDF5_BUILD_{CPP_LIB,EXAMPLES,HL_LIB,TOOLS,UTILS}=OFF -DHDF5_ENABLE_Z_LIB_SUPPORT=ON
  rm -f pac_Cconftest.out # which its configuration leaves in the working folder
elif [[ $system == macos ]]; then
  cp -r /usr/include/hdf5/serial/. "$prefix/include" # HDF5's own build has to run on its target
  sed -i /H5_HAVE_FEATURES_H/d "$prefix/include/H5pubconf.h"
fi
touch "$prefix/done"
