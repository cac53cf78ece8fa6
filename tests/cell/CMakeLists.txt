clsan_test_program(cell_test SOURCES cell_test.c)
clsan_test(cell/loose-barriers COMMAND cell_test loose-barriers)
clsan_test(cell/groups COMMAND cell_test groups)
clsan_test(cell/sub-groups COMMAND cell_test sub-groups)
