/* Goes before a source that is run again, whose output the application's own launch has printed. */
#undef printf
#define printf(...) ((void)(__VA_ARGS__), 0)
