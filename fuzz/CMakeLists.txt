# libFuzzer targets. docs/contributing.md says how to build and run them.
foreach(parser table npy matrix_market model mat xlsx hdf5)
  add_executable(fuzz_${parser} ${parser}_fuzzer.cpp driver.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE manyview_internal manyview_io)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
target_include_directories(fuzz_hdf5 SYSTEM PRIVATE ${HDF5_INCLUDE_DIR})
