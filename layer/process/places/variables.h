/* Finds the variable that holds a byte of a host program. */
#pragma once

#include <elfutils/libdwfl.h>
#include <stdint.h>

struct variable {
    const char *name;     /* NULL if none was found */
    int64_t before, room; /* its bytes in front of that byte, and from there on */
};

struct variable static_variable(Dwfl_Module *module, Dwarf_Addr address);
/* In the frame of the function whose code is at `address`. `offset` counts from that frame's end. */
struct variable local_variable(Dwarf_Die *unit, Dwarf_Addr address, int64_t offset);
