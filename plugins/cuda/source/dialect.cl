// The words of the shared source, in CUDA C++.

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS)
#define DEVICE static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define BLOCK_INDEX blockIdx.x
#define THREAD_INDEX threadIdx.x
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define ALIGNED(bytes) alignas(bytes)
#define MULTIPLY_HIGH __umulhi
#define FLOAT_FROM_BITS __uint_as_float
#define BITS_OF_FLOAT __float_as_uint
#define DOUBLE_FROM_BITS __longlong_as_double
#define BITS_OF_DOUBLE __double_as_longlong

DEVICE float widen_f16(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

DEVICE unsigned short narrow_f16(float value) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
