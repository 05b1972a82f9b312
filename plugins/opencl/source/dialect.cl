// The words of the shared source, in OpenCL C 1.2.

// A product and a sum are fused only where the code says so.
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1)))
#define DEVICE static inline
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define BLOCK_INDEX get_group_id(0)
#define THREAD_INDEX get_local_id(0)
// OpenCL 1.2 has no hints for loops.
#define UNROLL
#define NO_UNROLL
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define MULTIPLY_HIGH mul_hi
#define FLOAT_FROM_BITS as_float
#define BITS_OF_FLOAT as_uint
#define DOUBLE_FROM_BITS as_double
#define BITS_OF_DOUBLE as_long

// Every device can load and store halves, even if it cannot compute with them.
DEVICE float widen_f16(ushort bits) { return vload_half(0, (const __private half*)&bits); }

DEVICE ushort narrow_f16(float value) {
  ushort bits;
  vstore_half_rte(value, 0, (__private half*)&bits);
  return bits;
}
