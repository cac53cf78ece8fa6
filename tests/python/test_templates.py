"""pyopencl's own templates around a user's expressions."""

from package import WithPackage

KIN = """\
import clsan
clsan.enable()
from helpers import *
import pyopencl.array, pyopencl.reduction, pyopencl.scan
x = cl.array.to_device(queue, np.ones(8, np.int32))
cl.reduction.ReductionKernel(context, np.int32, "0", "a + b", arguments="int *x",
                             map_expr="x[i + 1]")(x).get()
cl.scan.GenericScanKernel(context, np.int32, "int *x", scan_expr="a + b", neutral="0",
                          input_expr="x[i + 2]",
                          output_statement="x[i + 3] = item;")(x)
print(sorted({f.record["access"]["origin"]["line"] for f in clsan.findings()}), clsan.wait().suppressed > 0)
"""


class Templates(WithPackage):
    def test_reductions_and_scans(self):
        """The scan's own findings are suppressed, and the user's are not."""
        done = self.expect(self.script(KIN))
        self.assertEqual(done.out, "[7, 9, 10] True\n", done.err)
