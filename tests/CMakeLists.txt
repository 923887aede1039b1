find_package(Catch2 REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS */test_*.cpp)
add_executable(nimsweep_tests main.cpp ${test_sources})
target_include_directories(nimsweep_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(nimsweep_tests PRIVATE nimsweep_engine Catch2::Catch2)
# Optimising the test framework's templates takes longer than it saves.
target_compile_options(nimsweep_tests PRIVATE -O0)
add_test(NAME engine COMMAND nimsweep_tests)
