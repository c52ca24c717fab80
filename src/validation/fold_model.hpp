#pragma once

#include "validation/judge.hpp"

namespace manyview::validation {

/// The model of one fold. It takes all of the cohort's views, though its training rows may have
/// lacked some, as when one site alone ran an assay.
class FoldModel final : public Tested {
 public:
  /// Trains it, unless `trained` has the `bytes` of the same model from another process.
  FoldModel(const Judge& judge, const Views& views, const Rows& rows, const Labels& groups,
            std::size_t repeat, const Run& run, std::string_view trained = {});

  /// What each `Answer::trust` is of: the cohort's views, or a saved model's own.
  [[nodiscard]] const std::vector<std::string>& view_names() const { return view_names_; }

  [[nodiscard]] std::vector<Answer> answers(const Part& part, double coverage,
                                            const Run& run) const override;
  [[nodiscard]] std::vector<double> guesses(const Part& part, const Run& run) const override {
    return model_->guesses(known(part), run);
  }
  [[nodiscard]] Explanation explain(const Part& part, const ExplainOptions& options,
                                    const Run& run) const override {
    return model_->explain(known(part), options, run);
  }
  [[nodiscard]] const std::vector<ViewSchema>& views() const override { return model_->views(); }
  [[nodiscard]] const ClassifierSummary& summary() const override { return model_->summary(); }
  [[nodiscard]] std::string bytes() const override { return model_->bytes(); }

 private:
  [[nodiscard]] Part known(const Part& part) const {
    return {items_at<View>(part.views, known_views_), part.rows};
  }

  Rows known_views_;
  std::unique_ptr<Tested> model_;
  std::vector<std::string> view_names_;
};

}  // namespace manyview::validation
