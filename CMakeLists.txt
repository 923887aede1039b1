cmake_minimum_required(VERSION 3.22)
# FindHDF5 needs the C language.
project(nimsweep VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Grundy values of digit-removal games and exhaustive checks of misere Nim")

option(NIMSWEEP_TESTS "Build the tests (needs Catch2)" OFF)
option(NIMSWEEP_MPI "Use MPI if it is installed" ON)
option(NIMSWEEP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# GCC 12 warns wrongly of overlap in std::string concatenation.
add_compile_options(-Wall -Wextra -Wshadow $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
if(NIMSWEEP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(engine)
if(NIMSWEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# The benchmark's plain solver gets every advantage that the compiler can give it.
if(EXISTS ${PROJECT_SOURCE_DIR}/tests/benchmark/baseline.cpp)
  add_executable(nimsweep_baseline EXCLUDE_FROM_ALL tests/benchmark/baseline.cpp)
  target_compile_options(nimsweep_baseline PRIVATE -O3 -march=native)
endif()
