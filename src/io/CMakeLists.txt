find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)

# The file readers stand apart from the core, so that embedding a model needs no HDF5.
file(GLOB io_sources CONFIGURE_DEPENDS *.cpp)
add_library(manyview_io STATIC ${io_sources})
target_link_libraries(manyview_io
  PUBLIC manyview_internal
  PRIVATE ZLIB::ZLIB PkgConfig::libzip PkgConfig::matio)
