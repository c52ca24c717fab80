#include "attribution/gradients.hpp"

#include <algorithm>
#include <cmath>

#include "attribution/markers.hpp"
#include "fusion/pooling.hpp"
#include "smdc/evidence.hpp"

namespace manyview::attribution {
namespace {

using experts::Path;

// One expert along the path.
struct Trace {
  const experts::Expert& expert;
  std::vector<float> trust{};                  // for each row
  std::vector<features::Batch> inputs{};       // for each member
  std::vector<std::unique_ptr<Path>> paths{};  // for each member
  Buffer outputs{};                            // the members' mean, a row for each point
};

class Integration {
 public:
  Integration(const supervised::Model& model, const fusion::Evaluator& evaluator,
              const experts::Input& input, ConstBlock contrasts)
      : model_(model), evaluator_(evaluator), input_(input), contrasts_(contrasts) {
    for (const experts::Expert& expert : model_.ensemble.experts) {
      traces_.push_back(trace(expert));
    }
    if (link_ == nullptr) sum_evidence();
  }

  void write(Attribution out) const {
    for (const Trace& trace : traces_) {
      Buffer gradient = link_ != nullptr ? pooled_gradient(trace) : summed_gradient(trace);
      const float share = trace.expert.member_share();
      for (std::size_t m = 0; m < trace.paths.size(); ++m) {
        features::Batch contributions = trace.inputs[m];
        trace.paths[m]->attribute(gradient, contributions);
        const features::Features& features = trace.expert.members[m].features;
        if (model_.ensemble.reads_embedding(trace.expert)) {
          for (std::size_t i = 0; i < contributions.rows; ++i)
            out.contributions[i][starts_.back()] +=
                share * kernels::sum(contributions.block().row(i));
          continue;
        }
        add_contributions(features, contributions, share, out.contributions);
        if (!features.is_sparse()) note_z_scores(features, trace.inputs[m], out.z_scores);
      }
    }
  }

 private:
  [[nodiscard]] std::size_t outputs() const { return model_.calibration->outputs(); }
  [[nodiscard]] std::size_t points() const { return input_.rows.size() * Path::steps; }

  [[nodiscard]] Trace trace(const experts::Expert& expert) const {
    Trace trace{.expert = expert, .outputs = Buffer(points(), outputs())};
    for (std::size_t i = 0; i < input_.rows.size(); ++i) {
      trace.trust.push_back(expert.trust(input_.view_trust[i]));
    }
    const bool embeds = model_.ensemble.reads_embedding(expert);
    if (embeds && std::ranges::max(trace.trust) == 0) return trace;  // no Z was made
    for (const experts::Member& member : expert.members) {
      member.read(embeds ? evaluator_.embedded(input_.rows.size()) : input_,
                  trace.inputs.emplace_back());
      const ConstBlock own =
          trace.paths.emplace_back(member.estimator->path(trace.inputs.back()))->outputs();
      for (std::size_t point = 0; point < points(); ++point) {
        kernels::add_scaled(trace.outputs.row(point), expert.member_share(), own.row(point));
      }
    }
    return trace;
  }

  [[nodiscard]] float contrast(std::size_t point, std::size_t k) const {
    return contrasts_[point / Path::steps][k];
  }

  void sum_evidence() {
    total_evidence_ = Buffer(points(), outputs());
    Buffer evidence(points(), outputs());
    for (const Trace& trace : traces_) {
      kernels::apply(smdc::evidence_function(*model_.options.activation), trace.outputs, evidence);
      for (std::size_t point = 0; point < points(); ++point) {
        kernels::add_scaled(total_evidence_.row(point), trace.trust[point / Path::steps],
                            evidence.row(point));
      }
    }
  }

  // Of the log-odds by an expert's outputs, in the paper's fusion: ln p = ln α − ln S, and S
  // cancels.
  [[nodiscard]] Buffer summed_gradient(const Trace& trace) const {
    Buffer evidence(points(), outputs()), gradient(points(), outputs());
    kernels::apply(smdc::evidence_function(*model_.options.activation), trace.outputs, evidence,
                   gradient);
    for (std::size_t point = 0; point < points(); ++point) {
      for (std::size_t k = 0; k < outputs(); ++k) {
        gradient[point][k] *=
            trace.trust[point / Path::steps] * contrast(point, k) / (total_evidence_[point][k] + 1);
      }
    }
    return gradient;
  }

  // The same in the pool.
  [[nodiscard]] Buffer pooled_gradient(const Trace& trace) const {
    Buffer gradient(points(), outputs());
    for (std::size_t i = 0; i < input_.rows.size(); ++i) {
      fusion::Pool pool({}, model_.ensemble.compensation);
      for (const Trace& each : traces_) pool.add(each.expert.weight, each.trust[i], {});
      const float slope = pool.by_opinion(trace.expert.weight, trace.trust[i]);
      for (std::size_t point = i * Path::steps; point < (i + 1) * Path::steps; ++point) {
        for (std::size_t k = 0; k < outputs(); ++k) gradient[point][k] = slope * contrast(point, k);
      }
    }
    link_->to_output_gradient(trace.expert.form(), trace.outputs, gradient);
    return gradient;
  }

  // From an estimator's inputs to the columns that they come from.
  void add_contributions(const features::Features& features, const features::Batch& by_input,
                         float share, Block out) const {
    for (std::size_t i = 0; i < by_input.rows; ++i) {
      if (by_input.is_sparse) {
        const auto& [row_starts, columns, values] = by_input.sparse;
        float* view = out[i] + starts_[features.parts.front().table];
        for (std::size_t at = row_starts[i]; at < row_starts[i + 1]; ++at) {
          view[columns[at]] += share * values[at];
        }
        continue;
      }
      const float* value = by_input.dense[i];
      for (const auto& [view, scaler] : features.parts) {
        for (std::size_t own = 0; own < scaler.outputs(); ++own) {
          out[i][starts_[view] + scaler.column_of(own)] += share * *value++;
        }
      }
    }
  }

  void note_z_scores(const features::Features& features, const features::Batch& input,
                     Block out) const {
    std::size_t at = 0;
    for (const auto& [view, scaler] : features.parts) {
      const std::vector<Column>& columns = model_.ensemble.schema[view].columns;
      for (std::size_t own = 0; own < scaler.outputs(); ++own, ++at) {
        const std::size_t column = scaler.column_of(own);
        if (scaler.scale() == features::Scale::bins) continue;
        if (!columns.empty() && !columns[column].levels.empty()) continue;
        for (std::size_t i = 0; i < input.rows; ++i) {
          float& z = out[i][starts_[view] + column];
          if (std::isnan(z) && input_.tables[view].has(input_.rows[i])) {
            z = input.dense[i][at] / scaler.emphasis(own);
          }
        }
      }
    }
  }

  const supervised::Model& model_;
  const experts::Link* link_ = model_.calibration->link();
  const fusion::Evaluator& evaluator_;
  const experts::Input& input_;
  ConstBlock contrasts_;
  std::vector<std::size_t> starts_ = view_starts(model_.ensemble.schema);
  std::vector<Trace> traces_;
  Buffer total_evidence_;  // only for the paper's fusion
};

}  // namespace

void integrate_gradients(const supervised::Model& model, const fusion::Evaluator& evaluator,
                         const experts::Input& input, ConstBlock contrasts, Attribution out) {
  for (std::size_t i = 0; i < input.rows.size(); ++i) {
    std::ranges::fill(out.contributions.row(i), 0.0F);
    std::ranges::fill(out.z_scores.row(i), NAN);
  }
  Integration(model, evaluator, input, contrasts).write(out);
}

}  // namespace manyview::attribution
