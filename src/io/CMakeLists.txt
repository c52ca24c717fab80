find_package(Eigen3 REQUIRED NO_MODULE)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(EXPAT_INCLUDE_DIR expat.h REQUIRED)
find_path(HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_path(LZF_INCLUDE_DIR lzf.h PATH_SUFFIXES liblzf REQUIRED)
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)

# The file readers stand apart from the core, so that embedding a model needs no HDF5.
file(GLOB_RECURSE io_sources CONFIGURE_DEPENDS *.cpp)
add_library(manyview_io STATIC ${io_sources})
manyview_compile_by_folder(manyview_io)
target_include_directories(manyview_io SYSTEM PRIVATE
  ${EXPAT_INCLUDE_DIR} ${HDF5_INCLUDE_DIR} ${LZF_INCLUDE_DIR} ${ZIP_INCLUDE_DIR})
target_compile_definitions(manyview_io PRIVATE $<$<BOOL:${MSVC}>:H5_BUILT_AS_DYNAMIC_LIB>)
add_library(manyview::io ALIAS manyview_io)
set_target_properties(manyview_io PROPERTIES EXPORT_NAME io)
target_link_libraries(manyview_io
  PUBLIC manyview
  PRIVATE $<BUILD_INTERFACE:manyview_internal> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          $<BUILD_INTERFACE:Eigen3::Eigen>
          manyview::expat manyview::hdf5 manyview::lzf manyview::zip ZLIB::ZLIB)
