#include "nn/settings.hpp"

#include "base/messages.hpp"

namespace manyview {

void save(const TrainingCurve& curve, const store::Writer& out) {
  out.set("name", curve.name);
  out.floats("loss", curve.loss);
}

namespace nn {

void require_range(std::string_view name, double value, double least, double most) {
  if (!(value >= least && value <= most)) {
    refuse("{} is {}; give a value from {} to {}", name, value, least, most);
  }
}

TrainingCurve load_curve(const store::Reader& in) { return {in.text("name"), in.floats("loss")}; }

}  // namespace nn
}  // namespace manyview
