cmake_minimum_required(VERSION 3.22)
project(manyview VERSION 0.3.0 DESCRIPTION "Multi-view learning" LANGUAGES C CXX)

option(MANYVIEW_BUILD_CLI "Build the command line and the file readers" ${PROJECT_IS_TOP_LEVEL})
option(MANYVIEW_BUILD_PYTHON "Build the Python extension" OFF)
option(MANYVIEW_BUILD_TESTS "Build the tests" OFF)
option(MANYVIEW_BUILD_FUZZERS "Build the fuzzers, with the preset of that name" OFF)
option(MANYVIEW_BUILD_BENCHMARKS "Build the benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Without contraction, a row gets the same bits from a loop's vector body and from its tail.
if(MSVC)
  add_compile_options(/utf-8 /bigobj /permissive- /Zc:preprocessor /fp:precise)
else()
  add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off -fno-math-errno
    $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
endif()
if(WIN32)
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC aligns the stack of Windows to only 16 bytes, and still spills AVX vectors as if aligned.
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
endif()

include(cmake/conda.cmake)
include(cmake/by_folder.cmake)
include(cmake/manyview-libraries.cmake)
add_subdirectory(src)

if(MANYVIEW_BUILD_CLI OR MANYVIEW_BUILD_PYTHON OR MANYVIEW_BUILD_FUZZERS)
  add_subdirectory(src/io)
endif()

if(MANYVIEW_BUILD_CLI)
  add_subdirectory(cli)
endif()

if(MANYVIEW_BUILD_PYTHON)
  add_subdirectory(python)
endif()

include(cmake/install.cmake)

if(MANYVIEW_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()

if(MANYVIEW_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()

if(MANYVIEW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
