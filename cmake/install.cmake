# What `cmake --install` installs: the libraries for find_package(manyview), and the command.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/manyview)
# A program that follows the manual keeps working in later releases.
write_basic_package_version_file(manyview-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS manyview EXPORT manyview-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/manyview TYPE INCLUDE)
install(EXPORT manyview-targets NAMESPACE manyview:: DESTINATION ${package_dir})
install(FILES cmake/manyview-config.cmake cmake/manyview-libraries.cmake
  ${PROJECT_BINARY_DIR}/manyview-config-version.cmake DESTINATION ${package_dir})
install(FILES LICENSE TYPE DOC)

if(MANYVIEW_BUILD_CLI)
  # Keeps finding libraries that lie outside the loader's path, as in a conda environment.
  set_target_properties(manyview_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS manyview_cli)
  install(TARGETS manyview_io EXPORT manyview-targets)
endif()
