find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(HDF5 1.10.5 REQUIRED COMPONENTS C)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

# Tables record the commit that wrote them, so it is looked up at every build.
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(nimsweep_version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${version_source} -P ${CMAKE_CURRENT_SOURCE_DIR}/base/version.cmake
  BYPRODUCTS ${version_source})

file(GLOB engine_sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/engine/(cli|api)/[^/]*$")
add_library(nimsweep_engine STATIC ${engine_sources} ${version_source})
add_dependencies(nimsweep_engine nimsweep_version)
target_include_directories(nimsweep_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(nimsweep_engine
  PUBLIC OpenMP::OpenMP_CXX fmt::fmt Boost::headers HDF5::HDF5
  PRIVATE PkgConfig::ISAL PkgConfig::XXHASH)

if(NIMSWEEP_MPI)
  find_package(MPI COMPONENTS C)
endif()
if(NIMSWEEP_MPI AND MPI_C_FOUND)
  target_link_libraries(nimsweep_engine PUBLIC MPI::MPI_C)
  target_compile_definitions(nimsweep_engine
    PUBLIC NIMSWEEP_HAVE_MPI OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(nimsweep ${cli_sources})
target_link_libraries(nimsweep
  PRIVATE nimsweep_engine Boost::program_options nlohmann_json::nlohmann_json)
