add_library(scenario_parts OBJECT builds.c memory.c process.c programs.c queues.c recorded.c scene.c)
target_compile_options(scenario_parts PRIVATE -g)

clsan_test_program(scenarios LIBRARIES scenario_parts OpenCL)
set_target_properties(scenarios PROPERTIES ENABLE_EXPORTS ON)
clsan_test_program(scenarios_opened SOURCES opener.c LIBRARIES scenario_parts ${CMAKE_DL_LIBS})
clsan_test_program(scenarios_faulty SOURCES faulty_driver.c LIBRARIES scenario_parts ${CMAKE_DL_LIBS})
# Its malloc must end in a jump, or LeakSanitizer does not know the dynamic linker's blocks for what they are.
target_compile_options(scenarios_faulty PRIVATE -O2)

# One that opens the loader although it is linked against it too.
clsan_test_program(scenarios_mixed SOURCES opener.c LIBRARIES scenario_parts ${CMAKE_DL_LIBS} -Wl,--no-as-needed OpenCL)

if(NOT CLSAN_SANITIZE)
  clsan_test_program(scenarios_asan SOURCES scene.c LIBRARIES OpenCL -fsanitize=address)
  target_compile_options(scenarios_asan PRIVATE -fsanitize=address)
endif()

foreach(name counting hooking odd)
  add_library(${name}_layer MODULE ${name}_layer.c ../support/layer.c)
  set_target_properties(${name}_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CLSAN_TEST_BIN})
endforeach()

foreach(file ways_in programs process memory faults queues caches)
  clsan_python_tests(test_${file}.py ENVIRONMENT CLSAN_TEST_ASSERTIONS=$<BOOL:${CLSAN_ASSERTIONS}>)
endforeach()
clsan_python_tests(test_extensions.py DRIVER pocl7)
clsan_python_tests(test_extensions.py DRIVER intel)
clsan_python_tests(test_pocl_only.py DRIVER pocl7)
clsan_python_tests(test_assumptions.py DRIVER intel)
clsan_python_tests(test_places.py)
