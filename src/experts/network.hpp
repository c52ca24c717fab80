#pragma once

#include "experts/estimator.hpp"

namespace manyview::experts {

class NetworkEstimator final : public Estimator {
 public:
  static constexpr std::string_view name = "network";

  explicit NetworkEstimator(nn::Network network) : network_(std::move(network)) {}

  [[nodiscard]] std::string_view kind() const override { return name; }
  [[nodiscard]] Form form() const override { return Form::network; }
  [[nodiscard]] bool takes_faded_views() const override { return true; }
  [[nodiscard]] ConstBlock predict(const features::Batch& input,
                                   Workspace& workspace) const override {
    return network_.apply(input, workspace);
  }
  [[nodiscard]] std::unique_ptr<Path> path(const features::Batch& input) const override;
  void save(const store::Writer& out) const override { nn::save(network_, out); }

 private:
  nn::Network network_;
};

}  // namespace manyview::experts
