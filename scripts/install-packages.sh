#!/usr/bin/env bash
# Installs the packages that the named groups need and the machine lacks, with apt or Homebrew.
set -euo pipefail

debian_packages() {
  case $1 in
    build) echo g++ cmake ninja-build libcli11-dev libeigen3-dev libexpat1-dev libfast-float-dev \
      libfmt-dev libhdf5-dev libhnswlib-dev libhwy-dev liblzf-dev libutf8proc-dev libxxhash-dev \
      libzip-dev nlohmann-json3-dev zlib1g-dev ;;
    python) echo python3-dev python3-venv ;;
    demo) echo python3 dataset-fashion-mnist ;;
    test) echo libboost-math-dev libgmock-dev libgtest-dev ;;
    lint) echo clang-format-19 clang-tidy-19 libopenblas-dev ;; # whose header a benchmark includes
    fuzz) echo clang-19 libclang-rt-19-dev ;;
    browser) echo chromium ;; # without it, one test of the report is skipped
    r) echo ccache pandoc qpdf r-base-dev r-bioc-multiassayexperiment r-bioc-singlecellexperiment \
      r-cran-{cpp11,ggplot2,knitr,lintr,matrix,rmarkdown,seuratobject,survival,testthat} ;;
    compilers) echo g++-aarch64-linux-gnu g++-mingw-w64-x86-64-posix clang-19 libc++-19-dev \
      libc++abi-19-dev ;;
    emulators) echo qemu-user wine wine64 ;;
    *) echo "There is no group '$1'." >&2 && exit 1 ;;
  esac
}

# CMake downloads hnswlib, and macOS has expat and zlib.
homebrew_packages() {
  case $1 in
    build) echo cli11 cmake eigen fast_float fmt hdf5 highway liblzf libzip ninja nlohmann-json \
      utf8proc xxhash ;;
    python | demo) echo python ;;
    test) echo boost googletest ;;
    *) echo "The group '$1' needs Debian or Ubuntu." >&2 && exit 1 ;;
  esac
}

if command -v apt-get > /dev/null; then
  manager=debian
  is_installed() { [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1") == installed* ]]; }
elif command -v brew > /dev/null; then
  manager=homebrew
  is_installed() { brew list --versions "$1"; }
else
  echo "Neither apt nor Homebrew is here: use the conda environment in environment.yml." >&2
  exit 1
fi

missing=()
for group in "$@"; do
  packages=$("${manager}_packages" "$group")
  for package in $packages; do
    is_installed "$package" > /dev/null 2>&1 || missing+=("$package")
  done
done
((${#missing[@]} > 0)) || exit 0

if [[ $manager == homebrew ]]; then
  echo "Installing with Homebrew: ${missing[*]}"
  exec brew install --quiet "${missing[@]}"
fi
echo "Installing with apt: ${missing[*]}"
as_root=()
((EUID == 0)) || as_root=(sudo)
apt_get=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
# One unreachable repository should not stop the others from serving.
"${apt_get[@]}" update || true
"${apt_get[@]}" install --no-install-recommends "${missing[@]}" > /dev/null
