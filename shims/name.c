/* All of a library that only holds one of the loader's names, and depends on libclsan.so: see loader.c. */
typedef int nothing;
