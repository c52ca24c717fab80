find_package(GTest REQUIRED)
include(GoogleTest)

# manyview_test(FOLDER [LIBRARY...]) makes one test program of FOLDER/*.cpp.
function(manyview_test folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${folder} ${sources})
  manyview_compile_by_folder(test_${folder})
  target_include_directories(test_${folder} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(test_${folder} PRIVATE -O1) # halves the time to compile
  target_link_libraries(test_${folder} PRIVATE manyview_internal GTest::gmock_main ${ARGN})
  gtest_discover_tests(test_${folder} DISCOVERY_MODE PRE_TEST)
endfunction()

foreach(folder api audit base cluster cmib dataset experts kernels metrics nn options outcome platform store supervised validation)
  manyview_test(${folder})
endforeach()
if(MANYVIEW_BUILD_CLI)
  manyview_test(io manyview_io)
endif()
