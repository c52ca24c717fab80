# The libraries that not every system gives a CMake package. The installed package runs this too, and
# so holds no path of the machine that built it.
function(manyview_find_library name)
  string(TOUPPER ${name}_LIBRARY variable)
  find_library(${variable} NAMES ${ARGN} NAMES_PER_DIR)
  if(${variable} AND NOT TARGET manyview::${name})
    add_library(manyview::${name} INTERFACE IMPORTED GLOBAL)
    set_target_properties(manyview::${name} PROPERTIES INTERFACE_LINK_LIBRARIES "${${variable}}")
  endif()
endfunction()

manyview_find_library(utf8proc utf8proc utf8proc_static)
# Only the file readers need these.
manyview_find_library(expat expat libexpat)
manyview_find_library(hdf5 hdf5 hdf5_serial)
manyview_find_library(lzf lzf liblzf)
manyview_find_library(zip zip)
