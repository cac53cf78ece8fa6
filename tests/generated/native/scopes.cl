/* The atomics and fences of OpenCL C 3.0 that generated kernels use. The oracle builds every kernel as OpenCL C 1.2,
 * with this in front. */
#define __opencl_c_atomic_scope_device 1
#define __opencl_c_atomic_order_acq_rel 1

typedef int atomic_int;

enum { memory_order_relaxed, memory_order_acquire, memory_order_release };

enum { memory_scope_work_group, memory_scope_device };

void atomic_work_item_fence(unsigned flags, int order, int scope);
int atomic_fetch_add_explicit(__global atomic_int *p, int x, int order, int scope);
int atomic_exchange_explicit(__global atomic_int *p, int x, int order, int scope);
void atomic_store_explicit(__global atomic_int *p, int x, int order, int scope);
