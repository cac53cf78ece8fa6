/* Compilers that are built on clang print "1 error generated." and the like, and take no option against it. To redirect
 * a descriptor would catch other threads' output too. A thread with descriptors of its own would hand them on to the
 * driver's workers, and keep the files that the driver opens. So the compiler's libraries get another `write` in their
 * tables of imports, which differs from the C library's only on a thread that is building for clsan. */
#include "layer/process/quiet.h"

#include "common/locks.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static _Thread_local unsigned depth;

/* The files behind the standard streams as the build began. If the application has closed one, the compiler may open a
 * file of its own under that number. */
static _Thread_local struct stat streams[STDERR_FILENO + 1];

static bool is_stream(int file) {
    struct stat now;
    return (file == STDOUT_FILENO || file == STDERR_FILENO) && !fstat(file, &now) &&
           now.st_dev == streams[file].st_dev && now.st_ino == streams[file].st_ino;
}

static ssize_t write_unless_quiet(int file, const void *bytes, size_t size) {
    return depth && is_stream(file) ? (ssize_t)size : write(file, bytes, size);
}

static bool may_be_compiler(const char *path) {
    static const char *const marks[] = {"llvm", "clang", "nvvm", "nvidia", "pocl", "intelocl", "comgr", "igdfcl"};
    const char *name = strrchr(path, '/');
    for (size_t i = 0; name && i < sizeof marks / sizeof *marks; i++)
        if (strcasestr(name, marks[i])) return true;
    return false;
}

struct imports {
    uintptr_t base, dynamic[DT_NUM];
    uintptr_t sealed, sealed_end; /* the pages that the dynamic linker made read-only */
};

static void *at(uintptr_t address) { return (void *)address; } // NOLINT(performance-no-int-to-ptr)
static uintptr_t page_of(uintptr_t address) { return address & -(uintptr_t)getpagesize(); }

/* The dynamic linker has added the base to these on most processors. */
static void *table(const struct imports *imports, int tag) {
    return at(imports->dynamic[tag] + (imports->dynamic[tag] < imports->base ? imports->base : 0));
}

static void replace(const struct imports *imports, uintptr_t address) {
    ssize_t (**slot)(int, const void *, size_t) = at(address);
    bool is_sealed = address >= imports->sealed && address < imports->sealed_end;
    if (*slot == write_unless_quiet || (is_sealed && mprotect(at(page_of(address)), 1, PROT_READ | PROT_WRITE))) return;
    __atomic_store_n(slot, write_unless_quiet, __ATOMIC_RELAXED);
    if (is_sealed) mprotect(at(page_of(address)), 1, PROT_READ);
}

/* `skip` passes the relocations that name no symbol, which are nearly all. */
static void replace_among(const struct imports *imports, int tag, int size_tag, size_t skip) {
    const Elf64_Rela *relocations = table(imports, tag);
    const Elf64_Sym *symbols = table(imports, DT_SYMTAB);
    const char *names = table(imports, DT_STRTAB);
    for (size_t i = skip; i < imports->dynamic[size_tag] / sizeof *relocations; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        uint32_t type = ELF64_R_TYPE(relocations[i].r_info);
        bool is_import = type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT;
        if (is_import && symbol->st_shndx == SHN_UNDEF && !strcmp(names + symbol->st_name, "write"))
            replace(imports, imports->base + relocations[i].r_offset);
    }
}

static void replace_in(const struct dl_phdr_info *library) {
    struct imports imports = {.base = library->dlpi_addr};
    size_t relative = 0;
    for (const ElfW(Phdr) *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
        uintptr_t start = imports.base + part->p_vaddr;
        if (part->p_type == PT_GNU_RELRO) {
            imports.sealed = page_of(start);
            imports.sealed_end = page_of(start + part->p_memsz);
        }
        for (const ElfW(Dyn) *entry = at(start); part->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag < DT_NUM) imports.dynamic[entry->d_tag] = entry->d_un.d_val;
            if (entry->d_tag == DT_RELACOUNT) relative = entry->d_un.d_val;
        }
    }
    if (sizeof(void *) != sizeof(Elf64_Addr) || imports.dynamic[DT_PLTREL] == DT_REL) return;
    replace_among(&imports, DT_JMPREL, DT_PLTRELSZ, 0);
    replace_among(&imports, DT_RELA, DT_RELASZ, relative);
}

enum { MOST_LIBRARIES = 32 };

struct libraries {
    size_t count;
    struct dl_phdr_info found[MOST_LIBRARIES];
};

static int note(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size;
    struct libraries *libraries = data;
    char *name = may_be_compiler(library->dlpi_name) ? strdup(library->dlpi_name) : NULL;
    if (name)
        libraries->found[libraries->count++] = (struct dl_phdr_info){.dlpi_addr = library->dlpi_addr,
                                                                     .dlpi_name = name,
                                                                     .dlpi_phdr = library->dlpi_phdr,
                                                                     .dlpi_phnum = library->dlpi_phnum};
    return libraries->count == MOST_LIBRARIES;
}

/* To open a library again waits for a thread that is still loading it, and keeps it from being unloaded. */
static void replace_while_held(const struct dl_phdr_info *library) {
    static struct lock lock = LOCK(LOCK_IMPORTS);
    void *handle = dlopen(library->dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map = NULL;
    if (!handle) return;
    if (dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 && map->l_addr == library->dlpi_addr) {
        lock_take(&lock);
        replace_in(library);
        lock_drop(&lock);
    }
    dlclose(handle);
}

void quiet_begin(void) {
    locks_check_before_build();
    struct libraries libraries = {0};
    dl_iterate_phdr(note, &libraries);
    for (size_t i = 0; i < libraries.count; i++) {
        replace_while_held(&libraries.found[i]);
        free((char *)libraries.found[i].dlpi_name);
    }
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++)
        if (fstat(file, &streams[file])) streams[file] = (struct stat){0};
    depth++;
}

void quiet_end(void) { depth--; }
