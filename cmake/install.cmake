# Installing, the package for find_package, and the .deb. The build tree has the installed layout and is relocatable, so
# its folders are installed as they lie.
include(CMakePackageConfigHelpers)

set(package_folder ${CLSAN_LIB}/cmake/clsan)
configure_file(cmake/clsanConfig.cmake ${package_folder}/clsanConfig.cmake COPYONLY)
configure_file(cmake/clsanWrapTests.cmake ${package_folder}/clsanWrapTests.cmake COPYONLY)
write_basic_package_version_file(${package_folder}/clsanConfigVersion.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)

configure_file(include/clsan.h include/clsan.h COPYONLY)

install(DIRECTORY ${CLSAN_BIN} ${CLSAN_LIB} ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/share DESTINATION .
        USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs examples DESTINATION share/doc/clsan)
install(FILES README.md DESTINATION share/doc/clsan)
install(FILES LICENSE DESTINATION share/doc/clsan RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clsan project")
set(CPACK_PACKAGE_DESCRIPTION "clsan runs an unmodified OpenCL program on its real device, and reports out-of-bounds
accesses, data races and other faults with their source lines.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What dpkg-shlibdeps cannot see: the compiler is run as a program, and the driver is loaded by the loader.
set(CPACK_DEBIAN_PACKAGE_DEPENDS clang-19)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
include(CPack)
