#include "report/json.hpp"

#include "manyview/audit.hpp"
#include "manyview/evaluate.hpp"
#include "manyview/explain.hpp"
#include "manyview/explore.hpp"

namespace manyview {
namespace {

using namespace report;

Json json_of(const std::vector<Score>& scores) {
  Json json = Json::object();
  for (const Score& score : scores) {
    json[score.name] = {{"value", or_null(score.value)},
                        {"spread", or_null(score.spread)},
                        {"lower", or_null(score.lower)},
                        {"upper", or_null(score.upper)}};
    if (!score.value) json[score.name]["why_undefined"] = score.why_undefined;
  }
  return json;
}

Json json_of(const std::vector<Scorecard>& cards) {
  Json json = Json::array();
  for (const Scorecard& card : cards) {
    json.push_back({{"name", card.name}, {"rows", card.rows}, {"scores", json_of(card.scores)}});
  }
  return json;
}

Json json_of(const std::vector<ColumnContribution>& columns, bool of_a_model) {
  Json json = Json::array();
  for (const ColumnContribution& column : columns) {
    Json& one = json.emplace_back(Json{{"view", column.view}, {"column", column.column}});
    if (of_a_model)
      one.update({{"contribution", column.contribution}, {"z_score", or_null(column.z_score)}});
    one.update({{"n", column.n > 0 ? Json(column.n) : Json()},
                {"effect", or_null(column.effect)},
                {"q_value", or_null(column.q_value)},
                {"level", or_null(column.level)},
                {"effect_on", or_null(column.effect_on)},
                {"standard_error", or_null(column.standard_error)},
                {"together_with", or_null(column.together_with)}});
  }
  return json;
}

Json json_of(const Drivers& drivers) {
  Json json = {{"label", or_null(drivers.label)},
               {"rows", drivers.rows},
               {"views", Json::array()},
               {"columns", json_of(drivers.columns, true)}};
  for (const auto& [view, contribution] : drivers.views) {
    json["views"].push_back({{"view", view}, {"contribution", contribution}});
  }
  return json;
}

}  // namespace

std::string to_json(const Evaluation& evaluation) {
  Json json = {{"task", evaluation.task},
               {"rows", evaluation.overall.rows},
               {"groups", evaluation.groups},
               {"folds", evaluation.options.folds},
               {"repeats", evaluation.options.repeats},
               {"coverage", evaluation.options.coverage},
               {"scores", json_of(evaluation.overall.scores)},
               {"beats_chance", evaluation.verdicts.beats_chance},
               {"best_view", or_null(evaluation.verdicts.best_view)},
               {"p_value", or_null(evaluation.verdicts.p_value)},
               {"per_group", json_of(evaluation.per_group)}};
  const auto covers = [](const Score& score) { return score.name.ends_with("_coverage"); };
  if (std::ranges::none_of(evaluation.overall.scores, covers)) json.erase("coverage");
  if (!evaluation.classes.empty()) json["classes"] = json_of(evaluation.classes);
  json["views"] = json_of(evaluation.views);
  if (!evaluation.classes.empty()) json["confusion"] = evaluation.confusion;
  if (const auto& baseline = evaluation.baseline) {
    json["baseline"] = {{"views", baseline->views},
                        {"scores", json_of(baseline->scores.scores)},
                        {"gain", json_of(baseline->gain.scores)}};
    json["linear"] = {{"scores", json_of(evaluation.linear->scores.scores)},
                      {"gain", json_of(evaluation.linear->gain.scores)}};
  }
  json["markers"] = json_of(evaluation.markers, false);
  json["warnings"] = evaluation.warnings;
  return dump(json, 2);
}

std::string to_json(const ClustererEvaluation& evaluation) {
  return dump({{"task", "cluster"},
               {"rows", evaluation.overall.rows},
               {"clusters", evaluation.clusters},
               {"scores", json_of(evaluation.overall.scores)},
               {"representations", json_of(evaluation.representations)},
               {"views", json_of(evaluation.views)},
               {"warnings", evaluation.warnings},
               {"per_cluster", json_of(evaluation.per_cluster)},
               {"single_cloud", or_null(evaluation.single_cloud)}},
              2);
}

std::string to_json(const Exploration& exploration) {
  Json tests = Json::array();
  for (const auto& [name, factor, n, effect, q_value] : exploration.covariates) {
    tests.push_back(
        {{"name", name}, {"factor", factor}, {"n", n}, {"effect", effect}, {"q_value", q_value}});
    if (factor.empty()) tests.back().erase("factor");
  }
  return dump({{"covariates", tests}});
}

std::string to_json(const Audit& audit) {
  Json json = {{"findings", Json::array()}, {"unchecked", audit.unchecked}};
  for (const auto& [kind, text] : audit.findings)
    json["findings"].push_back({{"kind", kind}, {"text", text}});
  for (const ViewAudit& view : audit.views) {
    json["views"].push_back({{"name", view.name},
                             {"rows", view.rows},
                             {"detection_rate", or_null(view.detection_rate)},
                             {"batch_variance", or_null(view.batch_variance)}});
  }
  for (const auto& [views, rows] : audit.overlap)
    json["overlap"].push_back({{"views", views}, {"rows", rows}});
  return dump(json, 2);
}

std::string to_json(const Explanation& explanation) {
  Json classes = Json::array();
  for (const Drivers& drivers : explanation.classes) classes.push_back(json_of(drivers));
  return dump({{"overall", json_of(explanation.overall)}, {"classes", classes}}, 2);
}

}  // namespace manyview
