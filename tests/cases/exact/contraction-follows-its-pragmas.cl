// Correct. A helper that is printed inside its caller keeps its own setting, and the kernel keeps the one in its body.
//! kernel k
//! global 64
//! local 64
//! arg buffer float 64 random=1000
//! arg buffer float 64 random=777
//! arg buffer int 64 values=1
#pragma OPENCL FP_CONTRACT OFF
float apart(float x, float y, float z) { barrier(CLK_LOCAL_MEM_FENCE); return x * y + z; }
#pragma OPENCL FP_CONTRACT ON
float fused(float x, float y, float z) { barrier(CLK_LOCAL_MEM_FENCE); return x * y + z; }
kernel void k(global float *a, global const float *b, global const int *yes) {
#pragma OPENCL FP_CONTRACT OFF
    int i = get_global_id(0);
    float x = b[i] / 7.0f, y = b[63 - i] / 3.0f;
    if (yes[i]) a[i] += (apart(x, y, -x * y) + 3 * fused(y, x, -x * y)) * 1e4f;
    a[i] -= x * y;
}
