name: inlier
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx >=16
  - cmake >=4.4
  - make
  - ninja
  - pkg-config
  - python >=3.11
  - cfitsio
  - cli11
  - eigen
  - expat
  - fast_float
  - fmt
  - gmock
  - gtest
  - libboost-devel >=1.81
  - libhwy
  - libiconv
  - liblbfgs
  - libutf8proc
  - libzip
  - nlohmann_json
  - sleef
  - tbb-devel
  - yaml-cpp
  - zlib
