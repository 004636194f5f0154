# Fuzzing, soaking and failing allocations. They need a linker that can wrap a symbol.
if(NOT SINEW_TESTS)
  return()
endif()

file(GLOB harness_sources CONFIGURE_DEPENDS tests/robust/harness/*.c)
add_library(robust_harness OBJECT ${harness_sources})
target_include_directories(robust_harness PUBLIC tests)
target_link_libraries(robust_harness PUBLIC psd_writer)
foreach(symbol open64 fopen64 opendir mkdir rename unlink fsync posix_spawnp)
  target_link_options(robust_harness INTERFACE LINKER:--wrap=${symbol})
endforeach()

file(GLOB target_sources CONFIGURE_DEPENDS tests/fuzz/targets/*.c apps/mcp/*.c)
add_library(fuzz_targets OBJECT ${target_sources})
target_include_directories(fuzz_targets PRIVATE apps ${registry_dir})
target_link_libraries(fuzz_targets PUBLIC robust_harness)
target_link_options(fuzz_targets INTERFACE LINKER:--wrap=sinew_call)

target_sources(test_fuzz PRIVATE tests/import/fixture.c)
target_link_libraries(test_fuzz PRIVATE fuzz_targets robust_harness)

if(SINEW_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(sinew_fuzz tests/fuzz/libfuzzer/main.c)
  target_link_libraries(sinew_fuzz PRIVATE fuzz_targets robust_harness)
  target_link_options(sinew_fuzz PRIVATE -fsanitize=fuzzer)
  # Tracing comparisons guides a parser to its magic values, but slows pixel loops threefold.
  file(GLOB_RECURSE untraced src/raster/*.c src/solve/*.c src/eval/*.c src/export/*.c src/rig/*.c
       src/check/*.c src/base/*.c)
  list(FILTER untraced EXCLUDE REGEX "json_parse")
  set_property(SOURCE ${untraced} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
else()
  add_library(fuzz_main OBJECT tests/fuzz/libfuzzer/main.c) # So that it is always compiled.
  target_link_libraries(fuzz_main PRIVATE fuzz_targets)
endif()

target_link_libraries(test_robust PRIVATE robust_harness)
foreach(symbol malloc calloc realloc strdup strndup vasprintf)
  target_link_options(test_robust PRIVATE LINKER:--wrap=${symbol})
endforeach()

set_property(TEST robust/limits APPEND PROPERTY ENVIRONMENT SINEW_SANITIZE=${SINEW_SANITIZE})
