// The one entry from R. It returns messages and errors as data, and R/core.R signals them, so that
// R never jumps across the core's threads.

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#include <chrono>
#include <cpp11/declarations.hpp>
#include <map>

#include "binding.h"

namespace manyview::r {
namespace {

using cpp11::as_cpp;
using cpp11::as_sexp;

class Call {
 public:
  explicit Call(const cpp11::list& arguments)
      : arguments_(arguments),
        options_(arguments["options"]),
        shows_progress_(as_cpp<bool>(arguments["progress"])) {
    run_ = {as_cpp<std::size_t>(arguments["threads"]),
            [this](const Progress& now) { return show(now); },
            [this](Severity severity, std::string_view text) {
              (severity == Severity::warning ? warnings_ : notes_).emplace_back(text);
            },
            remedy};
  }

  cpp11::sexp make(const std::string& task) {
    static const std::map<std::string, cpp11::sexp (Call::*)()> tasks = {
        {"describe", &Call::inspect}, {"train", &Call::train},
        {"embed", &Call::embed},      {"cluster", &Call::cluster},
        {"factors", &Call::factors},  {"impute", &Call::impute},
        {"predict", &Call::predict},  {"evaluate", &Call::evaluate},
        {"explain", &Call::explain},  {"explore", &Call::explore},
        {"audit", &Call::audit},      {"stability", &Call::evaluate_clusters}};
    cpp11::sexp value = R_NilValue;
    Labels failure;  // its class, and its text
    try {
      if (SEXP bytes = arguments_["model"]; TYPEOF(bytes) == RAWSXP)
        model_ = from_bytes({reinterpret_cast<const char*>(RAW(bytes)),
                             static_cast<std::size_t>(Rf_xlength(bytes))});
      if (SEXP data = arguments_["data"]; !Rf_isNull(data))
        cohort_ = to_cohort(data, model_ ? &*model_ : nullptr, run_);
      value = (this->*tasks.at(task))();
    } catch (const Cancelled&) {
      failure = {"interrupt", ""};
    } catch (const DataError& error) {
      failure = {"manyview_input_error", to_message(error.diagnostic(), remedy)};
    } catch (const InputError& error) {
      failure = {"manyview_input_error", error.what()};
    } catch (const Error& error) {
      failure = {"manyview_failure", error.what()};
    }
    if (has_shown_) REprintf("\r%60s\r", "");
    return named({{"value", value},
                  {"ids", as_sexp(cohort_ ? cohort_->info().ids : Labels())},
                  {"rows", as_sexp(cohort_ ? static_cast<double>(cohort_->size()) : 0)},
                  {"notes", as_sexp(notes_)},
                  {"warnings", as_sexp(warnings_)},
                  {"failure", as_sexp(failure)}});
  }

 private:
  bool show(const Progress& progress) {
    if (shows_progress_ && std::chrono::steady_clock::now() > start_ + std::chrono::seconds(1)) {
      REprintf("\r%-50.50s %3.0f%%", std::string(progress.stage).c_str(), 100 * progress.fraction);
      has_shown_ = true;
    }
    return R_ToplevelExec([](void*) { R_CheckUserInterrupt(); }, nullptr) != FALSE;
  }

  template <class Options>
  [[nodiscard]] Options options() const {
    Options chosen;
    set_options(options_, {options::list(chosen)});
    return chosen;
  }

  [[nodiscard]] std::optional<std::size_t> count(const char* name) const {
    SEXP given = arguments_[name];
    return Rf_isNull(given) ? std::nullopt : std::optional(as_cpp<std::size_t>(given));
  }

  // Only a model that this call has made needs its bytes.
  static cpp11::sexp described(const Model& model, bool is_new,
                               const cpp11::sexp& fitted = R_NilValue) {
    return named({{"bytes", is_new ? to_raw(to_bytes(model)) : cpp11::sexp(R_NilValue)},
                  {"json", from_json(describe(model, Style::json))},
                  {"text", as_sexp(describe(model))},
                  {"loadings", model.kind() == "factors" ? to_r(Factors(model).loadings())
                                                         : cpp11::sexp(R_NilValue)},
                  {"fitted", fitted}});
  }

  [[nodiscard]] cpp11::sexp presented(const std::string& json, Report report,
                                      const Result& table = {}) const {
    report.settings = "from R";
    return named(
        {{"json", from_json(json)}, {"report", to_r(report)}, {"table", to_r(table, &*cohort_)}});
  }

  [[nodiscard]] cpp11::sexp filled(const Imputer& imputer) const {
    const auto sparse = as_cpp<Labels>(arguments_["sparse"]);
    cpp11::writable::list views;
    for (const View& view : imputer.fill(*cohort_, run_)) {
      const bool is_sparse = std::ranges::count(sparse, view.name) > 0;
      views.push_back(
          named({{"name", as_sexp(view.name)},
                 {"sparse", is_sparse ? to_sparse(view.values) : cpp11::sexp(R_NilValue)},
                 {"table", to_r(to_result(view, 0, is_sparse ? 0 : cohort_->size()))}}));
    }
    return named(
        {{"views", static_cast<SEXP>(views)}, {"quality", to_r(imputer.quality(*cohort_))}});
  }

  // Of the training rows too, whose messages training has given.
  [[nodiscard]] cpp11::sexp apply(const Model& model, const Run& run) const {
    const std::string_view kind = model.kind();
    if (kind == "imputer") return filled(Imputer(model));
    return to_r(kind == "embedder"    ? to_result(Embedder(model).embed(*cohort_, run), "z")
                : kind == "clusterer" ? to_result(Clusterer(model).assign(*cohort_, run))
                : kind == "factors"   ? to_result(Factors(model).project(*cohort_, run), "f")
                                      : SupervisedModel(model).predict_table(
                                          cohort_->views(), options<PredictOptions>(), run));
  }

  [[nodiscard]] cpp11::sexp with_fitted(const Model& model) const {
    return described(model, true, apply(model, {run_.threads, run_.on_progress}));
  }

  cpp11::sexp inspect() { return described(*model_, false); }
  cpp11::sexp predict() { return apply(*model_, run_); }
  cpp11::sexp train() {
    return described(SupervisedModel::train(*cohort_, options<TrainOptions>(), run_), true);
  }
  cpp11::sexp embed() {
    return with_fitted(Embedder::train(*cohort_, options<EmbedderOptions>(), run_));
  }
  cpp11::sexp factors() {
    return with_fitted(Factors::train(*cohort_, options<FactorOptions>(), run_));
  }
  cpp11::sexp impute() {
    return with_fitted(Imputer::train(*cohort_, options<ImputerOptions>(), run_));
  }

  cpp11::sexp cluster() {
    Assignment assigned;
    const Clusterer model = Clusterer::train(
        *cohort_, {count("clusters"), options<EmbedderOptions>()}, run_, &assigned);
    return described(model, true, to_r(to_result(assigned)));
  }

  cpp11::sexp evaluate() {
    TrainOptions training;
    EvaluationOptions design{.retrain = as_cpp<bool>(arguments_["retrain"]),
                             .charts = true,
                             .show_ids = as_cpp<bool>(arguments_["show_ids"]),
                             .baseline = as_cpp<Labels>(arguments_["baseline"])};
    set_options(options_, {options::list(training), options::list(design)});
    Evaluation found = model_ ? manyview::evaluate(SupervisedModel(*model_), *cohort_, design, run_)
                              : manyview::evaluate(*cohort_, training, design, run_);
    Result::Samples samples;
    for (const HeldOut& answer : found.held_out)
      samples.rows.push_back(static_cast<int>(answer.row));
    found.table.columns.insert(found.table.columns.begin(), {"id", samples});
    return presented(to_json(found), found.report, found.table);
  }

  cpp11::sexp evaluate_clusters() {
    ClustererOptions model{count("clusters")};
    EvaluationOptions design{.charts = true};
    set_options(options_, {options::list(model.embedder), {options::list(design).front()}});
    const ClustererEvaluation found = evaluate_clusterer(*cohort_, model, design, run_);
    return presented(to_json(found), found.report);
  }

  cpp11::sexp explain() {
    auto chosen = options<ExplainOptions>();
    for (const std::string& id : as_cpp<Labels>(arguments_["sample"])) {
      for (std::size_t row = 0; row < cohort_->size(); ++row) {
        if (cohort_->id(row) == id) chosen.row = row;
      }
      if (!chosen.row)
        throw InputError("no sample has the ID '" + id + "'; give one such as '" + cohort_->id(0) +
                         "'");
    }
    const Explanation found = manyview::explain(*model_, *cohort_, chosen, run_);
    return presented("{}", report_of(found), to_result(found));
  }

  cpp11::sexp explore() {
    const Exploration found = manyview::explore(*model_, *cohort_, {.charts = true}, run_);
    return presented(to_json(found), found.report);
  }

  cpp11::sexp audit() {
    const Audit found = manyview::audit(*cohort_, options<AuditOptions>(), run_);
    return named({{"text", as_sexp(to_text(found))},
                  {"rest", presented(to_json(found), report_of(found, *cohort_),
                                     to_result(found, *cohort_))}});
  }

  cpp11::list arguments_, options_;
  bool shows_progress_, has_shown_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Run run_;
  Labels notes_, warnings_;
  std::optional<Model> model_;
  std::optional<Cohort> cohort_;
};

SEXP call(SEXP task, SEXP arguments) {
  BEGIN_CPP11
  return Call(arguments).make(as_cpp<std::string>(task));
  END_CPP11
}

}  // namespace
}  // namespace manyview::r

extern "C" attribute_visible void R_init_manyview(DllInfo* library) {
  static const R_CallMethodDef entries[] = {
      {"manyview_call", reinterpret_cast<DL_FUNC>(&manyview::r::call), 2}, {nullptr, nullptr, 0}};
  R_registerRoutines(library, nullptr, entries, nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
}
