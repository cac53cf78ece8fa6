/* A private directory for one command's files. It is made at first use and removed at exit. */
#pragma once

/* The path of `name` in it, free of spaces and colons, for the caller to free. */
char *scratch_path(const char *name);
/* Makes an empty file there, and returns its path likewise. */
char *scratch_file(const char *name);
