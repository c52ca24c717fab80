include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(ZLIB)
find_dependency(fmt)
find_dependency(hwy)

include(${CMAKE_CURRENT_LIST_DIR}/manyview-libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/manyview-targets.cmake)
