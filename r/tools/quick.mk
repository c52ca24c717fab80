# For `make r`: compiles through ccache, and without debugging information.
CXX20 = CCACHE_DIR=$(dir $(R_MAKEVARS_USER))../../build/ccache ccache g++
CXX20FLAGS = -O2
