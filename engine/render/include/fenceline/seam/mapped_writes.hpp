#pragma once

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace fenceline::seam {

/// Call after writing to mapped memory. Such writes can stay in one core's write-combining buffers, and another thread
/// may do the submit. The fences of C++ order writes only for other cores, and not for a GPU.
inline void publish_mapped_writes() {
#if defined(_MSC_VER) && defined(_M_ARM64)
  __dsb(_ARM64_BARRIER_ST);
#elif defined(_MSC_VER)
  _mm_sfence();
#elif defined(__aarch64__) || defined(__arm__)
  asm volatile("dsb st" ::: "memory");
#elif defined(__x86_64__) || defined(__i386__)
  asm volatile("sfence" ::: "memory");
#else
  __sync_synchronize();
#endif
}

}  // namespace fenceline::seam
