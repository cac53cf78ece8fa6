"""The twin is made from the text that the driver saw: each value is the same as without clsan, or the run says why."""

from application import PRELUDE, ApplicationTest
from harness import run

# The index comes from memory, so that the twin runs and not the original.
KERNEL = "kernel void k(global int *a) {{ int v[] = {{{values}}}; for (int i = 0; i < {count}; i++) a[a[i]] = v[i]; }}"


def branches(*conditions):
    chosen = "".join(
        f"#if {each}\n#define V{i} 1\n#else\n#define V{i} 2\n#endif\n" for i, each in enumerate(conditions)
    )
    return chosen, [f"V{i}" for i in range(len(conditions))]


class Preprocessing(ApplicationTest):
    def both_ways(self, head, values, options="", **env):
        source = head + KERNEL.format(values=", ".join(values), count=len(values))
        script = f"""a = ints(range({len(values)}))
build({source!r}, {options!r})["k"](queue, (1,), None, a)
print(read(a))"""
        env = {"PYOPENCL_NO_CACHE": "1", **env}
        bare = self.expect(run(["/usr/bin/python3", self.write("bare.py", PRELUDE + script)], None, env, self.tmp))
        done = self.application(script, **env)
        self.assertEqual(done.out, bare.out)
        return done

    def test_operators_and_names_behind_macros(self):
        head = "#define LIMIT SHRT_MAX\n#define JOIN(a, b) a##b\n#define HAS(x) __has_builtin(x)\n"
        head += "#define E DBL_MAX_10_EXP\n"
        chosen, values = branches(
            "__has_builtin(__builtin_ia32_pause)",
            "HAS(__builtin_popcountg)",
            "__is_target_arch(spir64)",
            "__has_attribute(counted_by)",
            "defined(__has_embed)",
            '__has_include("absent.h")',
            "LIMIT > 255 && E > 100",
            "JOIN(FLT_MIN, _10_EXP) < 0",
            "FROM_OPTION > 2",
        )
        done = self.both_ways(head + chosen, [*values, "__has_builtin(__builtin_clzg)"], "-DFROM_OPTION=FLT_MAX_10_EXP")
        self.expect_findings(done)

    def test_what_cannot_be_asked_is_said(self):
        head = "#define KNOWS(x) defined(FLT_##x)\n"
        chosen, values = branches("KNOWS(MAX_10_EXP)")
        self.assertIn("whether a pasted name is defined", self.both_ways(head + chosen, values).coverage_fault())

    def test_options_in_the_environment(self):
        for flags in ("-DOTHER", "-DQUICK"):
            env = {"POCL_EXTRA_BUILD_FLAGS": flags, "CLSAN_CACHE_DIR": str(self.tmp / "cache")}
            self.expect_findings(self.both_ways(*branches("defined QUICK"), **env))

    def test_quotes_and_rival_definitions(self):
        head = "#define TEXT(x) #x\n#define LENGTH(x) sizeof TEXT(x)\n"
        options = ['-D "SUM(x)=x + 1"', r"-DSPACED=\"a b\"", "-DLETTER='c'", "-DFLT_DIG=77"]
        self.expect_findings(self.both_ways(head, ["SUM(2)", "LENGTH(SPACED)", "LENGTH(LETTER)", "FLT_DIG"], options))

    def test_header_in_two_places(self):
        self.write("value.h", "#define VALUE 1\n")
        self.write("other/value.h", "#define VALUE 2\n")
        done = self.both_ways('#include "value.h"\n', ["VALUE"], "-I other")
        self.assertIn("different files 'value.h'", done.coverage_fault())

    def test_every_version_of_the_language(self):
        done = self.application("""
            for version in ("1.1", "1.2", "2.0", "3.0"):
                k = build("kernel void k(global int *a) { int p[2] = {0, 1}; a[p[a[0]]] = 1; }", "-cl-std=CL" + version)
                k["k"](queue, (1,), None, ints([1])).wait()""")
        self.assertEqual(set(done.kinds()), {"out-of-bounds"})
        self.assertIsNone(done.coverage_fault())

    def test_built_in_that_clang_lacks(self):
        done = self.application("""
            kernels = build('''int pause(void) { __builtin_ia32_pause(); return 1; }
                kernel void odd(global int *a) { a[0] = pause(); }
                kernel void plain(global int *a) { a[1] = 1; }''')
            for kernel in kernels.values():
                kernel(queue, (1,), None, ints([0])).wait()""")
        self.assertEqual([each["kernel"] for each in done.of_type("finding")], ["plain"])
        [gap] = done.of_type("unchecked")
        self.assertEqual(gap["kernel"], "odd")
        self.assertIn("line 1: use of undeclared identifier '__builtin_ia32_pause'", gap["reason"])

    def test_failed_build_is_silent_and_loses_no_other_output(self):
        """The source takes a name of the twin's, so that the twin cannot be built."""
        done = self.application("""
            import os, threading, time
            def chatter():
                count = 0
                while not stop.wait(0.002):
                    count += os.write(2, b"@")
                print(count)
            k = build("constant int clsan_start = 1; kernel void k(global int *a) { a[a[0]] = clsan_start; }")["k"]
            stop, thread = threading.Event(), threading.Thread(target=chatter)
            thread.start()
            k(queue, (1,), None, ints([0])).wait()
            stop.set()
            thread.join()""")
        self.assertIn("could not build", done.coverage_fault())
        self.assertNotIn("generated", done.err)
        self.assertEqual(done.err.count("@"), int(done.out))
