#pragma once

// Include it in one file of a test program. It defines COUNTS_ALLOCATIONS where it works.

#include <atomic>
#include <cstdlib>

// Eigen and MuJoCo go past operator new, so the count is taken at the C library. Sanitizers have
// their own allocator there.
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define COUNTS_ALLOCATIONS

inline std::atomic<long> allocations = 0;

// NOLINTBEGIN
extern "C" void* __libc_malloc(std::size_t size);
extern "C" void* __libc_memalign(std::size_t alignment, std::size_t size);
extern "C" void* malloc(std::size_t size) {
  ++allocations;
  return __libc_malloc(size);
}
extern "C" void* aligned_alloc(std::size_t alignment, std::size_t size) {
  ++allocations;
  return __libc_memalign(alignment, size);
}
// NOLINTEND
#endif
