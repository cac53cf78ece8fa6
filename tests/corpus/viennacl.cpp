// Makes ViennaCL generate its programs, for the recording layer.
#define VIENNACL_WITH_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <viennacl/compressed_compressed_matrix.hpp>
#include <viennacl/linalg/opencl/kernels/amg.hpp>
#include <viennacl/linalg/opencl/kernels/bisect.hpp>
#include <viennacl/linalg/opencl/kernels/fft.hpp>
#include <viennacl/linalg/opencl/kernels/ilu.hpp>
#include <viennacl/linalg/opencl/kernels/iterative.hpp>
#include <viennacl/linalg/opencl/kernels/matrix_solve.hpp>
#include <viennacl/linalg/opencl/kernels/nmf.hpp>
#include <viennacl/linalg/opencl/kernels/spai.hpp>
#include <viennacl/linalg/opencl/kernels/svd.hpp>
#include <viennacl/matrix.hpp>

using namespace viennacl::linalg::opencl::kernels;
using viennacl::column_major, viennacl::row_major;

template <typename... Programs> void generate() { (Programs::init(viennacl::ocl::current_context()), ...); }

int main() {
    generate<amg<float>, bisect_kernel<float>, compressed_compressed_matrix<float>, compressed_matrix<float>,
             compressed_matrix_solve<float>, coordinate_matrix<float>, ell_matrix<float>, fft<float>, hyb_matrix<float>,
             ilu<float>, iterative<float>, matrix<float, row_major>, matrix<double, column_major>,
             matrix_legacy<float, row_major>, matrix_element<float, row_major>,
             matrix_solve<float, row_major, column_major>, nmf<float>, scalar<float>, scan<int>,
             sliced_ell_matrix<float, unsigned>, spai<float>, svd<float>, vector<float>, vector<int>,
             vector_multi_inner_prod<float>, vector_element<double>>();
}
