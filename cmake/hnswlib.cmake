# Sets HNSWLIB_INCLUDE_DIR. conda-forge has hnswlib's Python module but not its headers, so where
# the system lacks them they come from its source release. Conda's compiler cannot see /usr/include,
# so the search keeps to the compiler's own folders and CMAKE_PREFIX_PATH.
find_path(HNSWLIB_INCLUDE_DIR hnswlib/hnswlib.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
  NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
if(NOT HNSWLIB_INCLUDE_DIR)
  set(archive ${PROJECT_BINARY_DIR}/hnswlib.tar.gz)
  message(STATUS "hnswlib's headers are not installed: downloading release 0.8.0 from PyPI")
  file(DOWNLOAD
    https://files.pythonhosted.org/packages/cf/7a/1a9b1405f2eb59515f06c3074750b03e0e96edf7fee0f6dd6df81d9c21d7/hnswlib-0.8.0.tar.gz
    ${archive}
    EXPECTED_HASH SHA256=cb6d037eedebb34a7134e7dc78966441dfd04c9cf5ee93911be911ced951c44c)
  file(ARCHIVE_EXTRACT INPUT ${archive} DESTINATION ${PROJECT_BINARY_DIR})
  set(HNSWLIB_INCLUDE_DIR ${PROJECT_BINARY_DIR}/hnswlib-0.8.0 CACHE PATH "" FORCE)
endif()
