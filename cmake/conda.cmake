# Conda's compiler links its environment's libraries, but CMake looks for headers in /usr first.
# Where both hold a library, such as HDF5, the headers would be of another version.
cmake_path(SET compiler_prefix NORMALIZE "${CMAKE_CXX_COMPILER}/../..")
if(EXISTS "${compiler_prefix}/conda-meta")
  list(APPEND CMAKE_PREFIX_PATH "${compiler_prefix}")
endif()
