// What every kernel starts with. These files are in the part of C that CUDA C++ and OpenCL C share;
// each platform's dialect defines the words in capitals that differ.

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long u64;
typedef float f32;
typedef u8 b8;
// Half types are only stored, as their bits.
typedef u16 f16;
typedef u16 bf16;

#define PASTE(left, right) left##right
#define JOIN(left, right) PASTE(left, right)
/// A function for a dtype: NAMED(add, f32) is add_f32. Either may be a macro.
#define NAMED(function, type) JOIN(function, JOIN(_, type))
#define INFINITE FLOAT_FROM_BITS(0x7f800000U)
#define SATURATE(x, From, To, lowest, highest) \
  ((x) >= (From)(highest)  ? (highest)         \
   : (x) <= (From)(lowest) ? (lowest)          \
   : (x) == (x)            ? (To)(x)           \
                           : (To)0)

#if IS_WIDE
typedef i64 Index;
#else
typedef i32 Index;
#endif

/// An offset for each operand, in elements.
typedef struct {
  Index at[PLACE_SIZE];
} Place;

DEVICE Index least(Index left, Index right) { return left < right ? left : right; }
DEVICE Index thread_position() { return (Index)BLOCK_INDEX * THREADS + (Index)THREAD_INDEX; }

/// GPUs have no instruction that divides, so the host finds a multiplication that does.
typedef struct {
  Index size;
  u32 multiplier;
  u32 shift;
} Divisor;

DEVICE Divisor make_divisor(i64 size, i64 packed) {
  const Divisor divisor = {(Index)size, (u32)(packed >> 8), (u32)(packed & 0xff)};
  return divisor;
}

/// Divides `*position`, and gives the remainder.
DEVICE Index split(Index* position, Divisor divisor) {
  const Index whole = *position;
#if IS_WIDE
  *position = whole / divisor.size;
#else
  *position =
      (Index)((MULTIPLY_HIGH((u32)whole, divisor.multiplier) + (u32)whole) >> divisor.shift);
#endif
  return whole - *position * divisor.size;
}

/// As in faults.cpp.
enum { FAULT_TRUNCATE_DIV = 1, FAULT_FLOOR_DIVIDE, FAULT_POW, FAULT_GATHER };
typedef struct {
  i64 kind;
  i64 value;
  i64 size;
} Fault;

/// Keeps an earlier kernel's fault. Among the threads of one kernel, any may win.
DEVICE void report(GLOBAL Fault* fault, i64 kind, i64 value, i64 size) {
  if (fault->kind == 0) {
    fault->value = value;
    fault->size = size;
    fault->kind = kind;
  }
}

DEVICE i64 i64_from_bits(i64 bits) { return bits; }
DEVICE u64 u64_from_bits(i64 bits) { return (u64)bits; }
DEVICE f32 f32_from_bits(i64 bits) { return FLOAT_FROM_BITS((u32)bits); }
DEVICE u64 bits_f32(f32 x) { return BITS_OF_FLOAT(x); }

DEVICE f32 widen_bf16(bf16 x) { return FLOAT_FROM_BITS((u32)x << 16); }
DEVICE bf16 narrow_bf16(f32 x) {
  const u32 bits = BITS_OF_FLOAT(x);
  return (bf16)(x != x ? (bits >> 16) | 0x40 : (bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
}

// Rounding to odd: toward zero, with the last bit set if anything was lost.

DEVICE f32 odd_from_u64(u64 x) {
  f32 scale = 1;
  for (; x >> 24 != 0; scale *= 2) {
    x = (x >> 1) | (x & 1);
  }
  return (f32)(u32)x * scale;
}

DEVICE f32 odd_from_i64(i64 x) { return x < 0 ? -odd_from_u64(0 - (u64)x) : odd_from_u64((u64)x); }

#if HAS_FLOAT64
typedef double f64;

DEVICE f64 f64_from_bits(i64 bits) { return DOUBLE_FROM_BITS(bits); }
DEVICE u64 bits_f64(f64 x) { return (u64)BITS_OF_DOUBLE(x); }

DEVICE f32 odd_from_f64(f64 x) {
  const f32 nearest = (f32)x;
  const u32 truncated = BITS_OF_FLOAT(nearest) - (fabs((f64)nearest) > fabs(x) ? 1 : 0);
  return (f64)nearest == x ? nearest : FLOAT_FROM_BITS(truncated | 1);
}
#endif

/// The function of this name for the dtype T, in the files that are written once for several. The
/// name is not expanded, since OpenCL's own functions may be macros.
#define OF_T(function) JOIN(function##_, T)
