"""The oracle, the comparison and the reducer can each tell right from wrong, with no clsan to lean on."""

from __future__ import annotations

from dataclasses import replace

import harness
from cases import Case
from checker import Outcome, shortfall
from oracle import Oracle
from reduce import Reducer
from verdict import SCHEDULES, UndecidedError, judge

LAUNCH = "//! kernel k\n//! global 8\n//! local 4\n//! arg buffer int 8 iota\n"
COPY, WAIT = "local int t[4]; event_t e = async_work_group_copy(t, a, 4, 0);", "wait_group_events(1, &e);"
FENCE = "mem_fence(CLK_GLOBAL_MEM_FENCE);"
LOCKED = (
    "if (i % 4 == 0) {{ while (atomic_xchg({lock}, 9) == 9); " + FENCE + " a[7]++; {fence} atomic_xchg({lock}, 0); }}"
)
FAULTS = {
    "a[i] = a[i] + 1;": set(),
    "a[i + 1] = 1;": {"out-of-bounds"},
    "int p[2] = {0}; a[i] = p[i % 3];": {"out-of-bounds"},
    "a[i / 2] = i;": {"data-race"},
    "a[0] = 1;": {"same-value-race"},
    "atomic_inc(a);": set(),
    "a[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); i = a[i ^ 1];": set(),
    "a[i] = 1; barrier(CLK_GLOBAL_MEM_FENCE); i = a[i ^ 4];": {"data-race"},
    "a[i] = 1; barrier(CLK_LOCAL_MEM_FENCE); i = a[i ^ 1];": {"missing-fence"},
    "if (i % 2) ((global int2 *)a)[i / 2].x = i; else ((global int2 *)a)[i / 2].y = i;": {"vector-lane-sharing"},
    "if (i != 1) barrier(CLK_LOCAL_MEM_FENCE);": {"barrier-divergence"},
    "local int t[4]; if (i < 4) t[i] = 1; a[i] = t[i % 4];": {"uninitialized-read"},
    "i = (*(global int2 *)(a + 1)).x;": {"misaligned-access"},
    "int p[2][2] = {0}; a[i] = p[0][i % 3];": {"array-bounds"},
    "a[i] = INT_MAX - 3 + i;": {"integer-overflow"},
    "a[i] = (char)(i * 64.0f);": {"conversion-overflow"},
    "a[i] = 1.0f / (i & 1) * 2 > 1;": {"non-finite-result"},
    "a[i] = INFINITY * (i + 1) > 1;": set(),
    "#if ABSENT\n#endif": {"undefined-macro"},
    f"{COPY} {WAIT} i = t[3 - i % 4];": set(),
    f"{COPY} barrier(CLK_LOCAL_MEM_FENCE); i = t[i % 4] * 0; {WAIT}": {"data-race"},
    COPY: {"unfinished-copy"},
    f"{COPY.replace('4, 0', '1 + i % 2, 0')} {WAIT}": {"barrier-divergence"},
    "constant int t[2] = {0}; constant int *p[2] = {t, t}; a[i] = p[i % 2][1];": set(),
    LOCKED.format(lock="a", fence=FENCE): set(),
    LOCKED.format(lock="a", fence=""): {"data-race"},
    LOCKED.format(lock="a + i", fence=FENCE): {"data-race"},
    LOCKED.format(lock="a", fence="atomic_work_item_fence(2, memory_order_release, memory_scope_device);"): set(),
    LOCKED.format(lock="a", fence="atomic_work_item_fence(2, memory_order_release, memory_scope_work_group);"): {
        "data-race"
    },
    "atomic_fetch_add_explicit(a + i / 4, 1, memory_order_relaxed, memory_scope_work_group);": set(),
    "atomic_fetch_add_explicit(a, 1, memory_order_relaxed, memory_scope_work_group);": {"data-race"},
}
UNDEFINED = ["a[i] = i / 3.0f * 7;", "for (;;) i ^= 1;", "nonsense;"]


def case_of(name: str, body: str) -> Case:
    return Case.parse(name, f"kernel void k(global int *a) {{\nint i = get_global_id(0);\n{body}\n}}\n{LAUNCH}")


class OracleTest(harness.TestCase):
    def traced(self, bodies):
        cases = [case_of(f"case{at}", body) for at, body in enumerate(bodies)]
        traces = Oracle(self.tmp, cases).run(cases, SCHEDULES)
        return [(case, traces[case.name]) for case in cases]

    def test_each_kind_is_found_on_its_line(self):
        for (body, kinds), traced in zip(FAULTS.items(), self.traced(FAULTS), strict=True):
            self.assertEqual(judge(*traced).expected, {(3, kind) for kind in kinds}, body)

    def test_an_unset_value_must_be_reported_only_if_it_changes_the_outcome(self):
        bodies = ["int x[1]; a[i] = *x;", "int x[1], y = *x; a[i] = i < 9 ? 1 : y;"]
        used, dropped = (judge(*traced) for traced in self.traced(bodies))
        self.assertEqual((used.kinds(), dropped.kinds()), ({"uninitialized-use"}, set()))

    def test_bytes_that_nothing_wrote_are_no_outcome(self):
        case = case_of("k", "struct { char c; int n; } x, y; x.c = x.n = 1; y = x; a[i] = y.n;")
        case = replace(case, arguments=(replace(case.arguments[0], size=36, contents="uninit"),))
        verdict = judge(case, Oracle(self.tmp, [case]).run([case], SCHEDULES)["k"])
        self.assertEqual((verdict.kinds(), verdict.buffers), (set(), [[1, 0, 0, 0] * 8 + [None] * 4]))

    def test_an_undefined_kernel_gets_no_answer(self):
        for body, traced in zip(UNDEFINED, self.traced(UNDEFINED), strict=True):
            with self.subTest(body), self.assertRaises(UndecidedError):
                judge(*traced)

    def test_each_shortfall_is_named(self):
        correct, faulty = (judge(*traced) for traced in self.traced(["a[i] = 0;", "a[i + 1] = 0;"]))
        right, overrun = Outcome([bytes(32)]), {(3, "out-of-bounds")}
        self.assertIsNone(shortfall(correct, right))
        self.assertIsNone(shortfall(faulty, replace(right, marks=overrun)))
        for verdict, outcome, sort in [
            (faulty, right, "missed out-of-bounds"),
            (correct, replace(right, marks=overrun), "false out-of-bounds"),
            (faulty, replace(right, marks={(2, "out-of-bounds")}), "false out-of-bounds"),
            (correct, Outcome([b"\1" * 32]), "changed result"),
            (correct, Outcome([b"\1" * 32], unchecked="why"), "changed result"),
            (correct, Outcome(ended="status 139"), "crash or hang"),
            (faulty, replace(right, unchecked="why"), "apart: unchecked: why"),
        ]:
            self.assertEqual(shortfall(verdict, outcome).sort, sort)

    def test_the_reducer_keeps_only_the_fault(self):
        class Blind:
            """A checker that finds nothing."""

            folder = self.tmp

            def alone(self, mode, case, verdict):
                return None if mode == "bare" else shortfall(verdict, Outcome())

        body = (
            "int j = a[i];\nfor (int n = 0; n < 2; n++) {\n    j++;\n    if (i < 9) {\n        j = a[i + 1];\n    }\n}"
        )
        ((case, traces),) = self.traced([body])
        reducer = Reducer(Blind(), "default", case, judge(case, traces), "missed out-of-bounds")
        while reducer.step(float("inf")):
            pass
        self.assertIn("a[i + 1]", reducer.case.source)
        self.assertNotRegex(reducer.case.source, r"for|if|\+\+")
