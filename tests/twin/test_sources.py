"""Source as people save it, and as drivers see it."""

from application import ApplicationTest

SOURCE = b"""// first line
#define AT(i) \\
    a[(i) + 1]
kernel void k(global int *a) {
    /* a comment
       of two lines */
    AT(get_global_id(0)) = 1;
}
"""


class Sources(ApplicationTest):
    def launch(self, source, options="", before="", after="", **env):
        script = (
            f'{before}\nk = build({source!r}, {options!r})["k"]\n{after}\nk(queue, (4,), None, ints([0] * 4)).wait()'
        )
        return self.application(script, **env)

    def test_saved_in_other_ways(self):
        for source in (
            SOURCE.replace(b"\n", b"\r\n"),
            b"\xef\xbb\xbf" + SOURCE,
            SOURCE.replace(b"comment", b"comm\xe9nt\xff"),
            SOURCE.replace(b"// first line", b'#line 500 "elsewhere.cl"'),
            SOURCE.rstrip(),
        ):
            with self.subTest(source):
                done = self.launch(source)
                self.expect_findings(done, ("out-of-bounds", "k", 7))
                self.assertEqual(done.of_type("finding")[0]["access"]["column"], 5)

    def test_header_that_is_gone_by_the_launch(self):
        for directive in ("#include", " #  include", "#\tinclude", "#/* we include it */ include", "%:include"):
            with self.subTest(directive):
                self.write("headers/poke.h", "\nvoid poke(global int *a) { a[SHIFT + get_global_id(0)] = 1; }\n")
                source = directive + ' "poke.h"\nkernel void k(global int *a) { poke(a); }'
                done = self.launch(source, "-I headers -D SHIFT=1", after="import os; os.remove('headers/poke.h')")
                self.expect_findings(done, ("out-of-bounds", "k", 2))
                self.assertEqual(done.of_type("finding")[0]["access"]["file"], "headers/poke.h")

    def test_header_that_changes_between_runs(self):
        for directive, checked in (("#include", 1), ("#import", 1), ("#inc\\\nlude", 0)):
            source = directive + ' "value.h"\nkernel void k(global int *a) { a[a[1]] = VALUE; }'
            script = f"""
                a = ints([0, 0])
                build({source!r}, "-I .")["k"](queue, (1,), None, a)
                print(read(a)[0])"""
            for value in (1, 2):
                with self.subTest(directive=directive, value=value):
                    self.write("value.h", f"#define VALUE {value}\n")
                    done = self.application(script, CLSAN_CACHE_DIR=str(self.tmp / "cache"))
                    self.assertEqual(done.out, f"{value}\n")
                    self.assertIn(f"{checked} of 1 launch checked", done.err)

    def test_header_that_comes_to_hide_another_between_runs(self):
        source = '#include "sub/value.h"\nkernel void k(global int *a) { a[a[1]] = VALUE; }'
        script = f"""
            a = ints([0, 0])
            build({source!r}, "-I first -I second")["k"](queue, (1,), None, a)
            print(read(a)[0])"""
        self.write("first/sub/other.h", "")
        self.write("second/sub/value.h", "#define VALUE 1\n")
        cache = str(self.tmp / "cache")
        self.assertEqual(self.application(script, CLSAN_CACHE_DIR=cache).out, "1\n")
        self.expect_findings(self.application(script, CLSAN_CACHE_DIR=cache, CLSAN_LLVM_DIR=str(self.tmp / "absent")))
        self.write("first/sub/value.h", "#define VALUE 2\n")
        self.assertEqual(self.application(script, CLSAN_CACHE_DIR=cache).out, "2\n")

    def test_header_whose_name_make_cannot_spell_is_read_anew(self):
        source = '#include "odd\\name.h"\nkernel void k(global int *a) { a[a[1]] = VALUE; }'
        script = f"""
            a = ints([0, 0])
            build({source!r}, "-I .")["k"](queue, (1,), None, a)
            print(read(a)[0])"""
        for value in (3, 4):
            self.write("odd\\name.h", f"#define VALUE {value}\n")
            self.assertEqual(self.application(script, CLSAN_CACHE_DIR=str(self.tmp / "cache")).out, f"{value}\n")

    def test_file_is_found_after_a_finding_in_generated_text(self):
        own = "kernel void second(global int *values) {\n    values[get_global_id(0) + 1] = 12345;\n}\n"
        self.write("kernels/own.cl", own)
        done = self.application("""
            made = "kernel void first(global int *%s) { %s[get_global_id(0) + 2] = 1; }\\n" % (("made" * 9,) * 2)
            kernels = build(made + open("kernels/own.cl").read())
            for name in ("first", "second"):
                kernels[name](queue, (4,), None, ints([0] * 4)).wait()""")
        origins = [each["access"].get("origin", {}).get("file") for each in done.of_type("finding")]
        self.assertEqual(origins, [None, "kernels/own.cl"])

    def test_second_run_needs_no_preprocessor(self):
        source, cache = SOURCE.replace(b"first line", b"this includes no file"), str(self.tmp / "cache")
        self.launch(source, CLSAN_CACHE_DIR=cache)
        done = self.launch(source, CLSAN_CACHE_DIR=cache, CLSAN_LLVM_DIR=str(self.tmp / "absent"))
        self.expect_findings(done, ("out-of-bounds", "k", 7))

    def test_macros_are_the_drivers(self):
        source = """kernel void k(global int *a) {
#if defined(POCL_DEVICE_ADDRESS_BITS) && POCL_DEVICE_ADDRESS_BITS == 64 && !defined(__SPIR__)
    a[4] = 1;
#else
    a[5] = 1;
#endif
}"""
        self.expect_findings(self.launch(source), ("out-of-bounds", "k", 3))

    def test_assembly_that_uses_memory_is_said(self):
        quiet = 'kernel void k(global int *a) { int x = 1; __asm__("" : "+r"(x)); a[get_global_id(0)] = x; }'
        self.expect_findings(self.launch(quiet))
        loud = 'kernel void k(global int *a) { __asm__("" : "+m"(a[0])); a[4] = 1; }'
        done = self.launch(loud)
        self.assertEqual(done.kinds(), ["out-of-bounds"])
        self.assertIn("inline assembly uses memory", done.of_type("unchecked")[0]["reason"])

    def test_an_allocations_address_may_travel_as_a_number(self):
        done = self.application("""
            shared = cl.fsvm_empty(context, 8, int32)
            for way in ("global int *p = (global int *)address; if ((size_t)out & 3) return;",
                        "union { ulong number; global int *p; } x = {address}; global int *p = x.p;"):
                shared[:], out = range(1, 9), ints([0] * 8)
                source = "kernel void k(global int *out, ulong address) {%s int i = get_global_id(0); out[i]=p[i]++;}"
                build(source % way)["k"](queue, (8,), None, out, np.uint64(shared.ctypes.data))
                assert read(out) == list(range(1, 9)) and list(shared) == list(range(2, 10))
        """)
        self.expect_findings(done)

    def test_an_overrun_into_a_neighbour_is_its_own_buffers(self):
        done = self.application("""
            whole = cl.Buffer(context, cl.mem_flags.READ_WRITE, 8192)
            source = '''kernel void k(global int *a, global int *b, int n) {
                global int *kept[2] = {a, a};
                b[get_global_id(0)] = kept[n][1025 + get_global_id(0)];
            }'''
            halves = whole.get_sub_region(0, 4096), whole.get_sub_region(4096, 4096)
            build(source)["k"](queue, (8,), None, *halves, int32(1)).wait()
        """)
        self.expect_findings(done, ("out-of-bounds", "k", 3))

    def test_a_kept_pointer_that_walks_into_a_neighbour_is_not_cleared(self):
        done = self.application("""
            whole = cl.Buffer(context, cl.mem_flags.READ_WRITE, 8192)
            cl.enqueue_fill_buffer(queue, whole, int32(0), 0, 8192)
            source = '''kernel void k(global int *a, global int *b, global int *whole, int way, int n) {
                struct { global int *at, *end; } s = {a + 1020, a + 1024};
                if (way == 0) while (n--) *s.at++ = 1;
                if (way == 1) s.at += n, *s.at = 1;
                if (way == 2) s.at = a + 1020 + n, *s.at = 1;
                if (way == 3) {
                    while (s.at < s.end) *s.at++ = 1;
                    s.end[-1] = *--s.at;
                    for (s.at = b; n--;) *s.at++ = 1;
                }
            }'''
            halves = whole.get_sub_region(0, 4096), whole.get_sub_region(4096, 4096)
            kernel = build(source)["k"]
            for way, n in (0, 4), (1, 3), (2, 3), (3, 9), (0, 5), (1, 6), (2, 4):
                kernel(queue, (1,), None, *halves, whole, int32(way), int32(n)).wait()
        """)
        self.assertEqual(done.kinds(), [])
        self.assertIn("used to reach the next", done.of_type("unchecked")[0]["reason"])
        self.assertEqual(done.of_type("summary")[0]["kernels"]["k"]["unchecked"], 3)

    def test_a_pointer_that_strays_by_another_way_is_not_cleared(self):
        ways = {
            "sum": "*(global int *)((size_t)a + 4 * n) = 1;",
            "cast": "size_t at[2] = {(size_t)(a + n), (size_t)(b + 9)}; *(global int *)at[i * 0] = 1;",
            "handed": "global int *local at[2]; if (i) at[0] = a + n, at[1] = b + 9;"
            "barrier(CLK_LOCAL_MEM_FENCE); if (!i) *at[0] = 1;",
            "copied": "typedef struct { global int *own, *other; } Job; local Job job;"
            "if (i) job = (Job){a + n, b + 9}; barrier(CLK_LOCAL_MEM_FENCE); if (!i) *job.own = 1;",
            "passed": "put(a + n); put(b + 9);",
            "listed": "*(global int *[]){a + n, b + 9}[i] = 1;",
            "evicted": "global int *at[4] = {a + n, a + n + 1, a + n + 2, b + 9}; *at[i * 0] = 1;",
        }
        source = "void put(global int *p) { global int **at = &p; **at = 1; }" + "".join(
            f"kernel void {name}(global int *a, global int *b, int n) {{ int i = get_local_id(0); {body} }}"
            for name, body in ways.items()
        )
        done = self.application(f"""
            whole = cl.Buffer(context, cl.mem_flags.READ_WRITE, 8192)
            halves = whole.get_sub_region(0, 4096), whole.get_sub_region(4096, 4096)
            for name, kernel in build({source!r}).items():
                for n in 1020, 1026:
                    size = (1 + (name in ("handed", "copied")),)
                    kernel(queue, size, size, *halves, int32(n)).wait()
        """)
        self.assertEqual(done.kinds(), [])
        counts = done.of_type("summary")[0]["kernels"]
        self.assertEqual({name: counts[name].get("unchecked") for name in ways}, dict.fromkeys(ways, 1), done.err)

    def test_an_end_pointer_from_another_work_item_is_no_underrun(self):
        done = self.application("""
            whole = ints(range(2048))
            source = '''typedef struct { global int *end; } Top;
            kernel void k(global int *a, global int *b, global int *out) {
                local Top tops[2];
                if (get_local_id(0)) tops[0] = (Top){a + 1024}, tops[1] = (Top){b + 1024};
                barrier(CLK_LOCAL_MEM_FENCE);
                out[get_local_id(0)] = tops[get_local_id(0)].end[-1];
            }'''
            halves, out = (whole.get_sub_region(0, 4096), whole.get_sub_region(4096, 4096)), ints([0, 0])
            build(source)["k"](queue, (2,), (2,), *halves, out)
            assert read(out) == [1023, 2047]
        """)
        self.assertEqual(done.kinds(), [])

    def test_arithmetic_that_may_be_reordered_gives_the_originals_bits(self):
        script = """
            source = '''kernel void k(global float *sums, global const float *same, global const float *terms, int n) {
                float sum = same[get_global_id(0)];
                for (int i = 0; i < n; i++) sum += 1 / terms[i];
                sums[get_global_id(0)] = sum;
            }'''
            kernel = cl.Program(context, source).build("-cl-fast-relaxed-math").k
            loose = cl.CommandQueue(context, properties=cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)
            sums = np.ones(2048, np.float32)
            whole, terms = (
                cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
                for values in (sums, np.arange(1, 1001, dtype=np.float32))
            )
            part, gate = whole.get_sub_region(4096, 64), cl.UserEvent(context)
            last = cl.enqueue_fill_buffer(loose, whole, np.float32(2), 0, 8192, wait_for=[gate])
            for _ in range(3):
                last = kernel(loose, (16,), None, part, part, terms, int32(1000), wait_for=[last])
            gate.set_status(cl.command_execution_status.COMPLETE)
            cl.enqueue_copy(loose, sums, whole, wait_for=[last])
            assert 24 < sums[1024] < 25 and sums[1023] == sums[1040] == 2
            print(sums[1024:1040].tobytes().hex())
        """
        original, tested = self.application(script), self.application(script, "--check=non-finite-result")
        self.expect_findings(tested)
        counts = [done.of_type("summary")[0]["kernels"]["k"] for done in (original, tested)]
        self.assertEqual([each.get("proved", 0) for each in counts], [3, 0])
        self.assertEqual(tested.out, original.out)
