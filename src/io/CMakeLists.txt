find_package(PkgConfig REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(libzip REQUIRED libzip)
# By name, since conda-forge ships no hdf5.pc, and the wheel puts a static HDF5 in its place.
find_path(HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_library(HDF5_LIBRARY NAMES hdf5 hdf5_serial NAMES_PER_DIR REQUIRED)
find_path(LZF_INCLUDE_DIR lzf.h PATH_SUFFIXES liblzf REQUIRED)
find_library(LZF_LIBRARY lzf REQUIRED)

# The file readers stand apart from the core, so that embedding a model needs no HDF5.
file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS *.cpp)
add_library(manyview_io STATIC ${io_sources})
manyview_compile_by_folder(manyview_io)
target_include_directories(manyview_io SYSTEM PRIVATE
  ${EXPAT_INCLUDE_DIRS} ${libzip_INCLUDE_DIRS} ${HDF5_INCLUDE_DIR} ${LZF_INCLUDE_DIR})
add_library(manyview::io ALIAS manyview_io)
set_target_properties(manyview_io PROPERTIES EXPORT_NAME io)
target_link_libraries(manyview_io
  PUBLIC manyview
  PRIVATE $<BUILD_INTERFACE:manyview_internal> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          $<BUILD_INTERFACE:Eigen3::Eigen>
          ${EXPAT_LIBRARIES} ZLIB::ZLIB ${libzip_LINK_LIBRARIES} ${HDF5_LIBRARY} ${LZF_LIBRARY})
