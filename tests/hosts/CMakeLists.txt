file(GLOB programs CONFIGURE_DEPENDS programs/*.c)
foreach(program ${programs})
  get_filename_component(name ${program} NAME_WE)
  clsan_test(hosts/${name} COMMAND ${CLSAN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/judge.py ${program})
endforeach()

clsan_python_tests(test_hosts.py)
