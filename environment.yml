# Builds and tests everything without root:
#   conda env create -f environment.yml && conda activate manyview && make test
name: manyview
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - c-compiler
  - cxx-compiler
  - cmake>=3.22
  - make
  - ninja
  # The library and the command. conda-forge lacks hnswlib's headers, so CMake downloads them.
  - cli11
  - eigen
  - expat
  - fast_float
  - fmt
  - hdf5
  - libhwy
  - liblzf
  - libutf8proc
  - libzip
  - nlohmann_json
  - xxhash
  - zlib
  # The Python package
  - python>=3.10
  - nanobind>=2.7
  - pandas>=2.0
  - pip
  - scikit-learn>=1.6
  - tqdm
  # Tests
  - dask
  - gmock
  - gtest
  - h5py
  - libboost-headers
  - mudata
  - openpyxl
  - pytest
  - safetensors
  - scikit-image
  - statsmodels
