#pragma once

#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace manyview::platform {

/// Tells the processor that this thread is in a spin-wait loop.
inline void relax() {
#ifdef __SSE2__
  _mm_pause();
#endif
}

/// Flushes denormals to zero on this thread while it lives. Adam's moments decay into denormals,
/// which are many times slower on x86.
class FlushDenormals {
#ifdef __SSE2__
 public:
  FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace manyview::platform
