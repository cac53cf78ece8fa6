# The package as it is installed with clsan, where Debian's Python looks under /usr. setup.py makes the wheel.
set(site ${CLSAN_LIB}/python3/dist-packages)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} clsan/*.py clsan/py.typed)
foreach(module ${modules})
  configure_file(${module} ${site}/${module} COPYONLY)
endforeach()
file(CONFIGURE OUTPUT ${site}/clsan-${PROJECT_VERSION}.dist-info/METADATA
     CONTENT "Metadata-Version: 2.1\nName: clsan\nVersion: ${PROJECT_VERSION}\n")
file(CONFIGURE OUTPUT ${site}/clsan-${PROJECT_VERSION}.dist-info/entry_points.txt
     CONTENT "[pytest11]\nclsan = clsan.pytest_plugin\n")

# The library runs this itself in a program that uses pyopencl, whether or not the package is on its path.
configure_file(pools.py ${CLSAN_HELPERS}/pools.py COPYONLY)
