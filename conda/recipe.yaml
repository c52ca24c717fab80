# rattler-build build --recipe conda --channel conda-forge
package:
  name: manyview
  version: 0.3.0

source:
  path: ..

build:
  number: 0
  script: python -m pip install . --no-build-isolation --no-deps

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - cmake
    - ninja
  host:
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
    - nanobind >=2.7
    - nlohmann_json
    - pip
    - python
    - scikit-build-core >=0.11
    - scikit-learn  # so that Python is one for which it has been built
    - xxhash
    - zlib
  run:
    - joblib >=1.4
    - numpy >=1.24
    - pandas >=2.0
    - python
    - scikit-learn >=1.6
    - scipy >=1.10
    - tqdm >=4.64

tests:
  - script: python scripts/check_installed.py
    files:
      source: [README.md, scripts/check_installed.py]

about:
  summary: Multi-view learning, from several tables about the same samples
  license: MIT
  license_file: LICENSE
