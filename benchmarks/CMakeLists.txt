find_package(PkgConfig REQUIRED)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)

foreach(name ablation kernel latency)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE manyview_internal manyview_io)
endforeach()
target_link_libraries(bench_kernel PRIVATE PkgConfig::openblas)
