// Cohorts and models, as `inspect` shows them.

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "charts/scores.hpp"
#include "dataset/labels.hpp"
#include "dataset/outcomes.hpp"
#include "factors/model.hpp"
#include "impute/model.hpp"
#include "manyview/clusterer.hpp"
#include "metrics/cluster_metrics.hpp"
#include "options/list.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace manyview {
namespace {

using namespace report;
using charts::count_of;

std::string plain(const Json& json) {
  if (json.is_array()) {
    std::string text;
    for (const Json& item : json) text.append(text.empty() ? "" : ",").append(plain(item));
    return text;
  }
  return json.is_string() ? json.get<std::string>() : dump(json);
}

std::string percent_or_dash(const std::optional<double>& share) {
  return share ? charts::percent(*share) : "-";
}

Json view_json(const std::string& name, std::size_t width, const std::vector<Column>& columns) {
  Json categorical = Json::array();
  for (const Column& column : columns) {
    if (!column.levels.empty()) categorical.push_back(column.name);
  }
  return {{"name", name}, {"columns", width}, {"categorical", categorical}};
}

std::string remarks(const Json& view) {
  std::vector<std::string> parts;
  if (const Json id = view.value("id_column", Json()); !id.is_null()) {
    parts.push_back(plain(id).empty() ? "has IDs" : fmt::format("IDs in '{}'", plain(id)));
  }
  if (view.value("sparse", false)) parts.emplace_back("sparse");
  if (const auto names = view["categorical"].get<std::vector<std::string>>(); !names.empty()) {
    parts.push_back(fmt::format("categorical: {}", quoted_list(names, 4)));
  }
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? "" : "; ").append(part);
  return text;
}

std::string in_file(const std::string& file) { return file.empty() ? "" : " in " + file; }

std::string numbers_text(const Cohort& cohort) {
  const SampleInfo& info = cohort.info();
  std::vector<double> known = info.values;
  std::size_t events = 0;
  if (!info.statuses.empty()) {
    known.clear();
    for (const auto [time, event] :
         dataset::to_follow_ups(info.values, info.statuses, info.event_value, {})) {
      known.push_back(time);
      events += event && !std::isnan(time) ? 1 : 0;
    }
  }
  const std::size_t unknown = std::erase_if(known, [](double x) { return std::isnan(x); });
  if (known.empty()) return "";
  const auto [least, most] = std::ranges::minmax(known);
  return fmt::format("{}{}, from {:g} to {:g}{}{}\n",
                     count_of(known.size(), events > 0 ? "time" : "value"),
                     in_file(cohort.sources().labels), least, most,
                     events > 0 ? "; " + count_of(events, "event") : "",
                     unknown > 0 ? fmt::format("; {} unknown", unknown) : "");
}

Json cohort_json(const Cohort& cohort) {
  Json json = {{"kind", "data"}, {"samples", cohort.size()}};
  for (std::size_t v = 0; v < cohort.views().size(); ++v) {
    const auto& [name, values, columns] = cohort.views()[v];
    const Sources::OfView& source = cohort.sources().views[v];
    std::size_t present = 0;
    for (std::size_t row = 0; row < values.rows(); ++row) present += values.has_row(row) ? 1 : 0;
    Json view = view_json(name, values.cols(), columns);
    view.update({{"samples", present},
                 {"sparse", values.is_sparse()},
                 {"file", source.file},
                 {"id_column", or_null(source.id_column)}});
    json["views"].push_back(view);
  }
  const std::string& task = cohort.info().task;
  if (cohort.info().labels.empty() || (!task.empty() && !task_named(task).has_classes)) return json;
  const dataset::EncodedLabels coded = dataset::encode_labels(cohort.info().labels);
  json["labels"] = {{"file", cohort.sources().labels},
                    {"classes", coded.names},
                    {"counts", coded.counts()},
                    {"unlabelled", std::ranges::count(coded.codes, dataset::EncodedLabels::none)}};
  return json;
}

std::string labels_text(const Json& labels) {
  constexpr std::size_t most_listed = 6;
  const Json& classes = labels["classes"];
  std::string text = count_of(classes.size(), "class") + in_file(plain(labels["file"]));
  for (std::size_t c = 0; c < std::min(classes.size(), most_listed); ++c) {
    text += fmt::format("{} {} ({})", c == 0 ? ":" : ",", plain(classes[c]),
                        plain(labels["counts"][c]));
  }
  if (classes.size() > most_listed) text += ", ...";
  if (labels["unlabelled"] > 0) text += fmt::format("; {} unlabelled", plain(labels["unlabelled"]));
  return text + "\n";
}

template <class Options, class... Context>
Json options_json(Options chosen, const Context&... context) {
  Json json;
  for (const options::Option& option : options::list(chosen, context...)) {
    const auto add = [&]<class T>(const T& value) {
      json[option.name] = nullptr;
      if constexpr (!std::is_same_v<T, std::monostate>) json[option.name] = value;
    };
    std::visit(add, option.get());
  }
  return json;
}

Json views_json(const Model& model) {
  Json json = Json::array();
  for (const ViewSchema& view : model.views())
    json.push_back(view_json(view.name, view.width, view.columns));
  for (std::size_t v = 0; v < json.size(); ++v) {
    if (const auto* own = model.fit<factors::Model>())
      json[v]["variance_explained"] = own->views[v].explained;
    if (const auto* own = model.fit<impute::Model>())
      json[v]["r_squared"] = or_null(own->qualities[v].overall());
  }
  if (model.fit<cmib::Model>() == nullptr && model.fit<cluster::Model>() == nullptr) return json;
  const Embedder embedder(model);
  for (std::size_t v = 0; const EmbeddedView& view : embedder.summary()) {
    json[v++].update({{"weight", or_null(view.weight)},
                      {"shared_variance", or_null(view.shared_variance)},
                      {"own_variance", or_null(view.own_variance)}});
  }
  return json;
}

Json model_json(const SupervisedModel& model) {
  const TrainingSummary& summary = model.summary();
  const std::string score(model.task().score);
  Json json = {{"kind", model.kind()},
               {"options", options_json(model.options(), model.task())},
               {"views", views_json(model)}};
  if (const Recipe& recipe = summary.recipe; !recipe.view_experts.empty()) {
    json["recipe"] = {{"view_experts", recipe.view_experts},
                      {"joined_experts", recipe.joined_experts},
                      {"folds", recipe.folds},
                      {"refits", recipe.refits},
                      {"embeds", recipe.embeds},
                      {"race_share", std::round(100 * recipe.race_share) / 100}};
  }
  if (!model.classes().empty()) json["classes"] = model.classes();
  json.update({{"labelled_rows", summary.labelled_rows},
               {"unlabelled_rows", summary.unlabelled_rows},
               {score, or_null(summary.score)},
               {score + "_name", summary.score_name},
               {"sources", Json::array()}});
  for (const auto& [name, is_view, alone, weight] : summary.sources) {
    json["sources"].push_back(
        {{"name", name}, {"is_view", is_view}, {score, or_null(alone)}, {"weight", weight}});
  }
  for (const auto& [view, column, frequency, direction, level, effect_on] : summary.panel) {
    json["panel"].push_back({{"view", view},
                             {"column", column},
                             {"frequency", frequency},
                             {"direction", or_null(direction)},
                             {"level", or_null(level)},
                             {"effect_on", or_null(effect_on)}});
  }
  return json;
}

Json model_json(const Model& model) {
  if (model.fit<supervised::Model>() != nullptr) return model_json(SupervisedModel(model));
  if (const auto* own = model.fit<impute::Model>())
    return {{"kind", model.kind()},
            {"options", options_json(own->options)},
            {"views", views_json(model)}};
  if (const auto* own = model.fit<factors::Model>()) {
    return {{"kind", model.kind()},       {"options", options_json(own->options)},
            {"views", views_json(model)}, {"batches", own->batches},
            {"factors", own->size()},     {"stability", own->stability}};
  }
  const Embedder embedder(model);
  Json json = {{"kind", model.kind()},
               {"options", options_json(embedder.options())},
               {"views", views_json(embedder)},
               {"batches", embedder.batches()}};
  if (model.fit<cluster::Model>() == nullptr) return json;
  const Clusterer clusterer(model);
  json["clusters"] = clusterer.clusters();
  for (const auto& [count, score] : clusterer.count_scores())
    json["count_scores"].push_back({{"clusters", count}, {"score", score}});
  return json;
}

std::string panel_table(std::span<const PanelMarker> panel) {
  if (panel.empty()) return "";
  TextRows rows = {{"column", "view", "frequency", "direction"}};
  for (const auto& [view, column, frequency, direction, level, effect_on] : panel) {
    rows.push_back({level.empty() ? column : fmt::format("{}: {}", column, level), view,
                    fmt::format("{:.0f}%", 100 * frequency),
                    effect_on.empty() ? direction : fmt::format("{} in {}", direction, effect_on)});
  }
  return "The panel, how often half of the samples would choose each column, and how it goes with "
         "the outcome\n" +
         format_table(rows);
}

std::string settings_text(const std::string& heading, const Json& settings) {
  TextRows rows = {{heading, "value"}};
  for (const auto& setting : settings.items()) {
    if (!setting.value().empty()) rows.push_back({setting.key(), plain(setting.value())});
  }
  return rows.size() > 1 ? format_table(rows) + "\n" : "";
}

std::string variance_text(const Embedder& embedder) {
  if (!embedder.summary().front().own_variance) return "";
  TextRows rows = {{"view", "weight", "shared", "own"}};
  for (const auto& [name, weight, shared, own] : embedder.summary()) {
    rows.push_back({name, percent_or_dash(weight), percent_or_dash(shared), percent_or_dash(own)});
  }
  const std::string batches =
      embedder.batches().size() < 2
          ? ""
          : fmt::format(", without the effect of {} batches", embedder.batches().size());
  return fmt::format("Each view's weight, and how much of its variance is shared or its own{}\n{}",
                     batches, format_table(rows));
}

std::string factors_text(const factors::Model& model) {
  if (model.size() == 0) return "No factor\n";
  TextRows rows = {{"factor"}};
  for (const ViewSchema& view : model.schema) rows[0].push_back(view.name);
  rows[0].emplace_back("stability");
  for (std::size_t k = 0; k < model.size(); ++k) {
    rows.push_back({fmt::format("f{}", k + 1)});
    for (const factors::ViewFactors& view : model.views)
      rows.back().push_back(charts::percent(view.explained[k]));
    rows.back().push_back(fmt::format("{:.2f}", model.stability[k]));
  }
  return "The share of each view's variance that each factor explains\n" + format_table(rows);
}

std::string imputer_text(const impute::Model& model) {
  if (model.schema.size() == 1) return "";
  TextRows rows = {{"view", "R²"}};
  for (std::size_t v = 0; v < model.schema.size(); ++v) {
    const std::optional<double> score = model.qualities[v].overall();
    rows.push_back({model.schema[v].name, score ? fmt::format("{:.3f}", *score) : "-"});
  }
  return "How well each view is known from the others, on average over its columns and held out\n" +
         format_table(rows);
}

std::string summary_text(const SupervisedModel& model) {
  const TrainingSummary& summary = model.summary();
  const auto spelt = [&](std::optional<double> score) {  // as a report does
    return score && !model.task().has_classes ? fmt::format("{:.3f}", *score)
                                              : percent_or_dash(score);
  };
  const std::string trained = fmt::format("{}Trained on {}", panel_table(summary.panel),
                                          count_of(summary.labelled_rows, "sample"));
  if (std::ranges::none_of(summary.sources, [](const auto& source) { return !!source.score; })) {
    if (!summary.score) return trained + "\n";
    return fmt::format("{}; {} out of fold {}\n", trained, summary.score_name,
                       spelt(summary.score));
  }
  TextRows rows = {{"source", summary.score_name, "weight"}};
  for (const SourceSummary& source : summary.sources) {
    rows.push_back({source.name, spelt(source.score), fmt::format("{:.2f}", source.weight)});
  }
  rows.push_back({"fused", spelt(summary.score)});
  return fmt::format("{}; {} is out of fold\n{}", trained, summary.score_name, format_table(rows));
}

}  // namespace

std::string describe(const Cohort& cohort, Style style) {
  const Json json = cohort_json(cohort);
  if (style == Style::json) return dump(json);
  TextRows rows = {{"view", "samples", "columns", "file"}};
  for (const Json& view : json["views"]) {
    rows.push_back({plain(view["name"]), plain(view["samples"]), plain(view["columns"]),
                    plain(view["file"]), remarks(view)});
  }
  return fmt::format("{} in {}\n{}{}", count_of(cohort.size(), "sample"),
                     count_of(cohort.views().size(), "view"), format_table(rows),
                     json.contains("labels") ? labels_text(json["labels"]) : numbers_text(cohort));
}

std::string describe(const Model& model, Style style) {
  Json json = model_json(model);
  json["holds_samples"] = model.holds_samples;
  if (style == Style::json) return dump(json);
  TextRows views = {{"view", "columns"}};
  for (const Json& view : json["views"]) {
    views.push_back({plain(view["name"]), plain(view["columns"]), remarks(view)});
  }
  std::string text =
      fmt::format("{} of {}", plain(json["kind"]), count_of(views.size() - 1, "view"));
  if (json.contains("clusters")) text += fmt::format(" into {} clusters", plain(json["clusters"]));
  if (json.contains("classes")) text += " into " + quoted_list(json["classes"].get<Labels>());
  if (model.holds_samples) {
    text +=
        "\nIt holds samples of its training data, since an older release trained it; share it only "
        "as you would the data, or train it again";
  }
  return fmt::format(
      "{}\n{}\n{}{}{}", text, format_table(views), settings_text("option", json["options"]),
      settings_text("recipe", json.value("recipe", Json::object())), describe_training(model));
}

std::string describe_training(const Model& model, Style style) {
  const auto* of_factors = model.fit<factors::Model>();
  if (style == Style::json) {
    Json json = {{"views", views_json(model)}};
    if (of_factors != nullptr)
      json.update({{"factors", of_factors->size()}, {"stability", of_factors->stability}});
    return dump(json);
  }
  if (of_factors != nullptr) return factors_text(*of_factors);
  if (const auto* own = model.fit<impute::Model>()) return imputer_text(*own);
  return model.fit<supervised::Model>() != nullptr ? summary_text(SupervisedModel(model))
                                                   : variance_text(Embedder(model));
}

std::string describe(const Clusterer& clusterer, std::span<const int> clusters,
                     const Labels& labels, Style style) {
  metrics::Metrics agreement;
  if (!labels.empty())
    agreement = metrics::cluster_metrics(dataset::encode_labels(labels).codes, clusters);
  std::vector<std::size_t> sizes(clusterer.clusters());
  for (const int cluster : clusters) {
    if (cluster != Clusterer::unassigned) ++sizes.at(cluster);
  }
  Json json = {{"clusters", sizes.size()}, {"sizes", sizes}, {"views", views_json(clusterer)}};
  TextRows evidence = {{"clusters", "score"}};
  for (const auto& [count, score] : clusterer.count_scores()) {
    json["count_scores"].push_back({{"clusters", count}, {"score", score}});
    evidence.push_back({std::to_string(count), fmt::format("{:.3f}", score),
                        count == sizes.size() ? "chosen" : ""});
  }
  TextRows scores;
  for (const metrics::Metric& metric : agreement) {
    json["scores"][std::string(metric.name)] = or_null(metric.value);
    scores.push_back({std::string(metric.name), percent_or_dash(metric.value),
                      std::string(metric.why_undefined)});
  }
  if (style == Style::json) return dump(json);

  std::string text = evidence.size() > 1 ? format_table(evidence) : "";
  text += fmt::format("{}, of size", count_of(sizes.size(), "cluster"));
  for (const std::size_t& size : sizes) {
    text += fmt::format("{} {}", &size == sizes.data() ? "" : ",", size);
  }
  return text + (scores.empty() ? "\n" : "\nAgreement with the labels\n") + format_table(scores);
}

}  // namespace manyview
