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
  std::size_t count = 0;  ///< Of the clusters, with those that are too small for `rule` to keep.

  [[nodiscard]] std::size_t clusters() const { return count; }

  [[nodiscard]] Assignment assign(const cmib::Inputs& inputs, const Run& run) const;
  [[nodiscard]] Assignment assign(const Views& views, const SampleInfo& samples,
                                  const Run& run) const;

  [[nodiscard]] static Model load(const store::Reader& in);
};

void save(const Model& model, const store::Writer& out);

}  // namespace manyview::cluster
