#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#define MANYVIEW_X86
#include <xmmintrin.h>
#endif

namespace manyview::platform {

#ifdef MANYVIEW_X86

/// Tells the processor that this thread is in a spin-wait loop.
inline void relax() { _mm_pause(); }
inline void prefetch(const void* address) {
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
}

inline constexpr std::uint64_t flush_bits = 0x8040;  // of results, and of inputs
inline std::uint64_t float_mode() { return _mm_getcsr(); }
inline void set_float_mode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }

#elif defined(__aarch64__)

inline void relax() { __asm__ volatile("yield"); }
inline void prefetch(const void* address) { __builtin_prefetch(address); }

inline constexpr std::uint64_t flush_bits = 1 << 24;
inline std::uint64_t float_mode() {
  std::uint64_t mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
inline void set_float_mode(std::uint64_t mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else

inline void relax() {}
inline void prefetch(const void* /*address*/) {}

inline constexpr std::uint64_t flush_bits = 0;
inline std::uint64_t float_mode() { return 0; }
inline void set_float_mode(std::uint64_t /*mode*/) {}

#endif

/// Flushes denormals to zero on this thread while it lives. Adam's moments decay into denormals,
/// which are many times slower.
class FlushDenormals {
 public:
  FlushDenormals() { set_float_mode(saved_ | flush_bits); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { set_float_mode(saved_); }

 private:
  std::uint64_t saved_ = float_mode();
};

}  // namespace manyview::platform
