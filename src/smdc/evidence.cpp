#include "smdc/evidence.hpp"

namespace manyview::smdc {

kernels::Function evidence_function(Activation activation) {
  if (activation == Activation::relu) return kernels::Function::relu;
  return activation == Activation::softplus ? kernels::Function::softplus
                                            : kernels::Function::capped_exp;
}

float to_probabilities(std::span<const float> evidence, std::span<float> probabilities) {
  const auto classes = static_cast<float>(evidence.size());
  const float strength = kernels::sum(evidence) + classes;
  for (std::size_t k = 0; k < evidence.size(); ++k) probabilities[k] = (evidence[k] + 1) / strength;
  return classes / strength;
}

}  // namespace manyview::smdc
