find_package(Threads REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/hnswlib.cmake)

# The core: everything but the file readers.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER core_sources EXCLUDE REGEX "^io/")
add_library(manyview ${core_sources})
manyview_compile_by_folder(manyview)
add_library(manyview::manyview ALIAS manyview)
target_compile_features(manyview PUBLIC cxx_std_20)
target_compile_definitions(manyview PRIVATE MANYVIEW_VERSION="${PROJECT_VERSION}")
target_include_directories(manyview
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(manyview SYSTEM PRIVATE
  ${FAST_FLOAT_INCLUDE_DIR} ${HNSWLIB_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(manyview PRIVATE
  Threads::Threads fmt::fmt hwy::hwy manyview::utf8proc
  # Headers alone, so the installed library does not need them.
  $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(NOT MANYVIEW_BUILD_FUZZERS) # whose driver brings a checksum that always matches
  set_source_files_properties(store/safetensors.cpp PROPERTIES COMPILE_DEFINITIONS XXH_INLINE_ALL)
endif()
# hnswlib's SSE prefetch reads one entry past the end of a full neighbour list.
set_source_files_properties(linalg/neighbours.cpp
  PROPERTIES COMPILE_DEFINITIONS NO_MANUAL_VECTORIZATION)

# The core with its private headers, for the readers, the tests and the benchmarks.
add_library(manyview_internal INTERFACE)
target_include_directories(manyview_internal INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(manyview_internal INTERFACE manyview fmt::fmt Threads::Threads)
