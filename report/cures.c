#include "report/cures.h"

#include <string.h>

#define REPORT_IT "send what --dump=DIR writes to clsan's maintainers"

const struct cure cures[] = {
    {"filtered out by", "Leave that flag out to check it."},
    {"a fault of its own", "Please " REPORT_IT "."},
    {"loaded as a binary",
     "If the application keeps a cache of kernels, clear that once or turn it off (unset CLFFT_CACHE_PATH or "
     "VIENNACL_CACHE_PATH; move hashcat's 'kernels' folder away); otherwise have it build from source."},
    {"the SPIR-V is invalid", "Repair the module, which spirv-val explains, or compile it with another compiler."},
    {"may have hidden such faults", "Compile with -O0, or build from source; or leave those checks off."},
    {"links SPIR-V with other code", "Link only SPIR-V modules, or only source."},
    {"which clsan does not model", "Do without that in the kernel for this run, or leave it out with --skip-kernel."},
    {"built into the driver|has no copy of the files",
     "Have the application build the kernel from OpenCL C source while it runs under clsan."},
    {"inside an event callback|end inside a callback",
     "Launch the kernel once with like arguments, and wait for it, outside of any callback first."},
    {"earlier launch had to run on the original's", "Cure what is reported for that earlier launch."},
    {"wait for different things",
     "Wait for some launches before enqueueing more, chain them with events, or use an in-order queue."},
    {"used to reach the next", "Keep an index in place of the pointer, or the pointer in a variable of its own: an "
                               "overrun then shows, and an end pointer or a sub-buffer is no longer in doubt."},
    {"leads to nothing that the launch was given",
     "See whether that memory was freed. If not, take it from clSVMAlloc or the USM calls."},
    {"did not see allocated", "Give the kernel only buffers, images and memory from clSVMAlloc or the USM calls."},
    {"has been released", "Keep each argument alive until the launch is enqueued."},
    {"set by an extension|an extension that it does not know|wrap an extension's function",
     "For this run, make objects and set arguments with OpenCL's core calls."},
    {"command buffer",
     "For this run, enqueue the commands directly, or record them for one queue with cl_khr_command_buffer alone."},
    {"calls invalid", "Set every argument, and pass sizes and a wait list that the specification allows."},
    {"process ended before", "Call clFinish on each queue before the program exits."},
    {"launch did not complete", "Find out why the launch or an event that it waits for failed, and run again."},
    {"not all the bytes that it touches are known",
     "Order the commands with an event, or unmap the memory before the launch."},
    {"too many different commands", "Wait for a queue now and then, with clFinish or an event."},
    {"faults at more places", "Repair the faults that are listed, and run again."},
    {"passed more barriers or fences|only the first work-group's",
     "Launch the kernel once more in the same process; for the first work-group, --no-shortcuts does too."},
    {"a private variable may be unset|an unset value went", "Give the kernel's private variables initial values."},
    {"has a type such as long long", "Cast it to long, or end its literals in L and not in LL."},
    {"asynchronous copies were in flight", "Wait for the copies in batches of at most 16."},
    {"too many work-items|has no room|ran out of memory|has no memory",
     "Run a smaller problem, free some memory, or turn the race checks off with --no-check."},
    {"another size of sub-group", "Fix the size in the source, with intel_reqd_sub_group_size."},
    {"would not launch the instrumented", "Use a smaller work-group, or check on a CPU driver such as PoCL."},
    {"cannot be made to meet", "Move the barriers out of that construct, or into code that all work-items reach."},
    {"vendor's own barrier or fence|inline assembly|uses memory in a way",
     "Build the kernel's portable path, in standard OpenCL C, for this run."},
    {"has a static variable", "Move the variable to program scope."},
    {"calls itself", "Turn the recursion into a loop."},
    {"limit of", "Split the kernel or its source into smaller parts."},
    {"helper-timeout", "Raise --helper-timeout."},
    {"cannot run |program is missing", "Run 'clsan doctor', and install what it finds missing."},
    {"a temporary f", "Set TMPDIR to a folder that has room and can be written."},
    {"leads out of its folder", "Give clCompileProgram header names without '..'."},
    {"clang cannot", "Change the line that clang names to standard OpenCL C, or " REPORT_IT "."},
    {"which clsan does not follow", "Write that part in plainer OpenCL C, or leave the kernel out with --skip-kernel."},
    {"the driver could not build|the driver would not|learn the driver's macros|could not be read",
     "Check on another driver, such as PoCL, and " REPORT_IT "."},
    {"cannot be compared: its results in",
     "Give the launch a local size, raise --replay-tolerance, or compare such results in the application's own tests."},
    {"cannot be compared: no device", "Give --replay a name that 'clsan doctor' lists."},
    {"cannot be compared: 4 GiB", "Narrow the replay with --kernel or --first."},
    {"cannot be compared", "Replay a launch that has source, no finding and only plain buffers and images, or leave "
                           "this one out with --skip-kernel."},
    {NULL, "Leave the kernel out with --skip-kernel, and " REPORT_IT "."}};

const char *cure_for(const char *reason) {
    const struct cure *cure = cures, *best = NULL;
    const char *first = NULL;
    for (; cure->phrases; cure++) {
        for (const char *phrase = cure->phrases, *end = NULL; *phrase; phrase = end + (*end != 0)) {
            end = strchrnul(phrase, '|');
            const char *at = memmem(reason, strlen(reason), phrase, (size_t)(end - phrase));
            if (!at || (first && at >= first)) continue;
            first = at;
            best = cure;
        }
    }
    return (best ? best : cure)->text;
}
