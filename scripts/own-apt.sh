# shellcheck shell=bash
# Defines own_apt and fetch_source, for the folder $work and the architecture $architecture.
# This apt has a state of its own, so it needs no root and leaves the machine's as it is.
sources=$PWD/build/sources
mkdir -p "$work"/apt/{lists/partial,archives/partial} "$sources"
# shellcheck disable=SC2016
apt-get indextargets --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' | sort -u |
  awk '{ print "deb", $0 } $2 !~ /-/ { print "deb-src", $0 }' > "$work/apt/sources.list"
: > "$work/apt/status"
own_apt() {
  apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
    -o "Dir::State=$work/apt" -o "Dir::State::status=$work/apt/status" -o "Dir::Cache=$work/apt" \
    -o "Dir::Etc::SourceList=$work/apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o "APT::Sandbox::User=$(id -un)" "$@"
}
own_apt update

# Unpacks the upstream source of a Debian package in $sources/NAME.
fetch_source() {
  [[ -d $sources/$1 ]] || (cd "$sources" && own_apt source --tar-only "$1" && mkdir "$1" &&
    tar -xf "$1"_*.orig.tar.* --strip-components=1 -C "$1")
}
