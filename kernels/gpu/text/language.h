// All that differs between CUDA and OpenCL C 1.2, and between vendors. The other kernel files are
// written in what the two languages share. The host defines one PATH_ macro, which says how the
// threads of a team exchange values.

typedef unsigned int u32;

#ifdef __OPENCL_C_VERSION__

typedef ulong u64;
typedef long i64;
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define DEVICE static inline __attribute__((always_inline))
#define GLOBAL __global
#define LOCAL __local
#define DECLARE_LOCAL __local
#define CONSTANT __constant
#define make_uint4(x, y, z, w) ((uint4)((x), (y), (z), (w)))
#define local_id() ((u32)get_local_id(0))
#define group_id() ((u32)get_group_id(0))
#define global_id() ((u32)get_global_id(0))
#define global_size() ((u32)get_global_size(0))
#define group_sync() barrier(CLK_LOCAL_MEM_FENCE)
#define atomic_add_to(counter, value) atomic_add(counter, value)
#define atomic_set_bits(word, bits) atomic_or(word, bits)
#define multiply_high(a, b) mul_hi((u32)(a), (u32)(b))
#define rotate_left(value, count) rotate((u32)(value), (u32)(count))
#define leading_zeros(value) clz((u32)(value))
#define one_bits(value) popcount((u32)(value))

#else

typedef unsigned long long u64;
typedef long long i64;
#define KERNEL extern "C" __global__ void __launch_bounds__(GROUP_SIZE)
#define DEVICE static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define DECLARE_LOCAL __shared__
#define CONSTANT static __constant__ const
#define local_id() (threadIdx.x)
#define group_id() (blockIdx.x)
#define global_id() (blockIdx.x * GROUP_SIZE + threadIdx.x)
#define global_size() (gridDim.x * GROUP_SIZE)
#define group_sync() __syncthreads()
#define atomic_add_to(counter, value) atomicAdd(counter, value)
#define atomic_set_bits(word, bits) atomicOr(word, bits)
#define multiply_high(a, b) __umulhi(a, b)
#define rotate_left(value, count) __funnelshift_l(value, value, count)
#define leading_zeros(value) ((u32)__clz(value))
#define one_bits(value) ((u32)__popc(value))

#endif

// For a kernel that needs 96 to 128 registers. Left alone, the assembler may spill to keep to
// fewer, or take so many that a multiprocessor no longer holds 512 threads. The host names fewer
// where local memory holds no more.
#ifndef RESIDENT_THREADS
#define RESIDENT_THREADS 512
#endif
#if defined(__CUDA_ARCH__) && GROUP_SIZE <= RESIDENT_THREADS
#define ROOMY_KERNEL \
  extern "C" __global__ void __launch_bounds__(GROUP_SIZE, RESIDENT_THREADS / GROUP_SIZE)
#else
#define ROOMY_KERNEL KERNEL
#endif

// For a long function that a kernel calls several times, where the copies would fill the
// instruction cache. What a call costs with other compilers is not known.
#ifdef __CUDA_ARCH__
#define OUT_OF_LINE static __device__ __noinline__
#else
#define OUT_OF_LINE DEVICE
#endif

// For the one local variable of a kernel that may exceed 48 KiB. CUDA then sizes it at the launch.
#ifdef __CUDA_ARCH__
#define DECLARE_LARGE_LOCAL(Type, name) extern __shared__ Type name[]
#else
#define DECLARE_LARGE_LOCAL(Type, name) DECLARE_LOCAL Type name[1]
#endif

#define atomic_increment(counter) atomic_add_to(counter, 1u)
#define UNROLL _Pragma("unroll")
#define KEEP_LOOP _Pragma("unroll 1")

#if defined(PATH_NVIDIA_SHUFFLE) || defined(PATH_NVIDIA_WARP_MEMORY)
#define NVIDIA_WARPS
#if defined(__OPENCL_C_VERSION__) || defined(__CUDA_ARCH__)
#define NVIDIA_PTX
#endif
#endif

// OpenCL has no such macro, so there the host defines this one.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define BEFORE_VOLTA
#endif

// team_sync() orders local memory among the threads of a team. Every thread of the work-group
// must reach it, because on most devices it is the group's barrier.
#if !defined(NVIDIA_WARPS)
#define team_sync() group_sync()
#elif defined(__OPENCL_C_VERSION__)
#define team_sync() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define team_sync() __syncwarp()
#endif

// team_shuffle(value, from, size) is `value` as thread `from` of a team of `size` has it.
// Paths without it go through local memory.
#if defined(NVIDIA_WARPS) && defined(__OPENCL_C_VERSION__)
#define HAS_SHUFFLE
DEVICE u32 team_shuffle(u32 value, u32 from, u32 size) {
  u32 result;
  asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, 0xffffffff;"
               : "=r"(result)
               : "r"(value), "r"(from), "r"((32 - size) << 8 | 31));
  return result;
}
#elif defined(NVIDIA_WARPS)
#define HAS_SHUFFLE
#define team_shuffle(value, from, size) __shfl_sync(~0u, value, from, size)
#elif defined(PATH_AMD_PERMUTE)
#define HAS_SHUFFLE
// The hardware takes the address modulo the wavefront, so this holds for 32 lanes and for 64.
#define team_shuffle(value, from, size) \
  ((u32)__builtin_amdgcn_ds_bpermute(((local_id() & -(size)) | (from)) << 2, value))
#elif TEAM_SIZE > 8
// A compiler may choose subgroups of 8 for one period's kernel, after the self-test has passed.
#elif defined(PATH_INTEL_SUBGROUPS)
#define HAS_SHUFFLE
#define team_shuffle(value, from, size) \
  intel_sub_group_shuffle((u32)(value), (get_sub_group_local_id() & -(size)) | (from))
#elif defined(PATH_SUBGROUPS)
#define HAS_SHUFFLE
#define team_shuffle(value, from, size) \
  sub_group_shuffle((u32)(value), (get_sub_group_local_id() & -(size)) | (from))
#endif
