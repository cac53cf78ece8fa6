foreach(topic example plugin scripts origins)
  clsan_python_tests(test_${topic}.py)
endforeach()
clsan_python_tests(test_templates.py TIER applications)
