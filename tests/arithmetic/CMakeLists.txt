foreach(part affine integers bounds overlap)
  clsan_test_program(${part}_test SOURCES ${part}_test.c grid.c LIBRARIES clsan_proof)
  clsan_test(arithmetic/${part} COMMAND ${part}_test)
endforeach()
