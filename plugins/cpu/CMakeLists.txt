find_package(hwy REQUIRED)
find_package(sleef REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
opdock_add_plugin(cpu MANIFEST cpu.yaml SOURCES ${sources} FOLDER ${OPDOCK_PLUGIN_FOLDER})
target_include_directories(cpu_plugin PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(cpu_plugin PRIVATE hwy::hwy hwy::hwy_contrib sleef::sleef)
# Each x86 target costs a whole compilation, and these three cover the machines that matter.
# The kernels keep vectors in arrays, which targets of unknown vector length do not allow.
target_compile_definitions(cpu_plugin PRIVATE
  "HWY_DISABLED_TARGETS=(((HWY_SSE2*2-1)&~(HWY_SSE2|HWY_AVX2|HWY_AVX3))|HWY_ALL_SVE|HWY_RVV)")
# Otherwise Highway loads four int8 through a float pointer that need not be aligned.
target_compile_definitions(cpu_plugin PRIVATE HWY_SAFE_PARTIAL_LOAD_STORE=1)
