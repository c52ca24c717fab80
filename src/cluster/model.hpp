#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cluster/centres.hpp"
#include "cluster/exemplars.hpp"

namespace manyview::cluster {

struct Model {
  cmib::Model embedder;
  std::variant<Centres, Exemplars> rule;
  std::vector<ClusterCountScore> count_scores;

  [[nodiscard]] std::size_t clusters() const;

  [[nodiscard]] Assignment assign(const cmib::Inputs& inputs, const Run& run) const;
  [[nodiscard]] Assignment assign(const Views& views, const SampleInfo& samples,
                                  const Run& run) const;

  [[nodiscard]] static Model load(const store::Reader& in);
};

void save(const Model& model, const store::Writer& out);

}  // namespace manyview::cluster
