/* As much of OpenCL C as the benchmark's kernels need to compile as CUDA. */
#define __kernel extern "C" __global__
#define __global
#define __local __shared__
#define barrier(flags) __syncthreads()

typedef unsigned char uchar;
typedef unsigned uint;

#define ALONG(dimension, of) (size_t)((dimension) == 0 ? (of).x : (dimension) == 1 ? (of).y : (of).z)
#define get_local_id(dimension) ALONG(dimension, threadIdx)
#define get_local_size(dimension) ALONG(dimension, blockDim)
#define get_group_id(dimension) ALONG(dimension, blockIdx)
#define get_global_size(dimension) (ALONG(dimension, gridDim) * get_local_size(dimension))
#define get_global_id(dimension) (get_group_id(dimension) * get_local_size(dimension) + get_local_id(dimension))

#define atomic_add atomicAdd
#define atomic_inc(pointer) atomicAdd(pointer, 1)
#define atomic_max atomicMax
#define mix(from, to, part) ((from) + ((to) - (from)) * (part))

/* CUDA's own vectors have no arithmetic. */
struct alignas(8) Pair {
    float x, y;
    __device__ Pair operator+(Pair b) const { return {x + b.x, y + b.y}; }
    __device__ Pair operator-(Pair b) const { return {x - b.x, y - b.y}; }
};

struct alignas(16) Quad {
    float x, y, z, w;
    __device__ Quad(float a, float b, float c, float d) : x(a), y(b), z(c), w(d) {}
    __device__ Quad(float all) : Quad(all, all, all, all) {}
    __device__ Quad operator-(Quad b) const { return {x - b.x, y - b.y, z - b.z, w - b.w}; }
    __device__ Quad operator*(float b) const { return {x * b, y * b, z * b, w * b}; }
    __device__ void operator+=(Quad b) { *this = {x + b.x, y + b.y, z + b.z, w + b.w}; }
};

#define float2 Pair
#define float4 Quad
