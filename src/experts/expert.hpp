#pragma once

#include <memory>
#include <span>
#include <vector>

#include "experts/estimator.hpp"
#include "features/features.hpp"

namespace manyview::experts {

/// Some rows on their way to the experts.
struct Input {
  const dataset::CheckedTables& tables;
  std::span<const std::size_t> rows;
  ConstBlock view_trust{};  ///< A row for each of `rows`, or empty. Joined views fade by it.
};

/// One estimator, with the scalers that were fitted on its training rows.
struct Member {
  features::Features features;
  std::shared_ptr<const Estimator> estimator;

  void read(const Input& input, features::Batch& batch) const;
};

/// One source of the fused answer: the members that read the same view, or the same views joined.
struct Expert {
  std::vector<Member> members;
  bool is_view = true;  ///< A view's own expert, as against one derived from the views.
  float weight = 1;
  float sharpness = 1;     ///< Scales outputs that are scores, so that they are calibrated.
  float evidence_cap = 0;  ///< The most total evidence that counts against vacuity; 0 for no cap.

  [[nodiscard]] Form form() const { return members.front().estimator->form(); }
  /// The factor of each member's output in the expert's.
  [[nodiscard]] float member_share() const {
    return sharpness / static_cast<float>(members.size());
  }

  /// The views that it reads.
  [[nodiscard]] std::span<const features::Features::Part> inputs() const {
    return members.front().features.parts;
  }

  /// A lone view's expert has that view's trust. A joined one has the square of its views' mean
  /// trust, so that it hands over to their own experts as they drop out.
  [[nodiscard]] float trust(const float* view_trust) const;

  [[nodiscard]] static Expert load(const store::Reader& in,
                                   std::span<const std::size_t> table_widths, std::size_t outputs);
};

void save(const Member& member, const store::Writer& out);
void save(const Expert& expert, const store::Writer& out);

/// Runs experts in memory that it keeps, and allocates only to grow.
class Runner {
 public:
  /// Writes the mean of the members' outputs.
  void run(const Expert& expert, const Input& input, Block outputs);

 private:
  features::Batch batch_;
  Workspace workspace_;
};

}  // namespace manyview::experts
