foreach(file dump images written shortcuts sources preprocessing limits rewriter)
  clsan_python_tests(test_${file}.py)
endforeach()
clsan_python_tests(test_program_variables.py DRIVER pocl7)
