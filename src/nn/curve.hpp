#pragma once

#include "manyview/model.hpp"
#include "store/archive.hpp"

namespace manyview {

inline void save(const TrainingCurve& curve, const store::Writer& out) {
  out.set("name", curve.name);
  out.floats("loss", curve.loss);
}

[[nodiscard]] inline TrainingCurve load_curve(const store::Reader& in) {
  return {in.text("name"), in.floats("loss")};
}

}  // namespace manyview
