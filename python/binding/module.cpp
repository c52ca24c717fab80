// manyview._core: the C++ API as it is, with the GIL released around every long call.
// ../manyview/_core.pyi lists the same names with their types.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "analysis.hpp"
#include "api/metadata.hpp"
#include "arrays.hpp"
#include "manyview/output.hpp"
#include "dataset/outcomes.hpp"
#include "manyview/manyview.hpp"
#include "options.hpp"
#include "reading.hpp"
#include "tables.hpp"

namespace manyview::python {
namespace {

using namespace nb::literals;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using Texts = std::vector<std::string>;

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

void bind_data(nb::module_& m) {
  nb::class_<Matrix>(m, "Matrix")
      .def_static("borrow", &borrow, "array"_a.noconvert())
      .def_static("from_csr", &from_csr)
      .def_prop_ro("rows", &Matrix::rows)
      .def("select_rows", &select_rows);
  nb::class_<Column>(m, "Column")
      .def(nb::init<std::string, Texts>())
      .def_ro("name", &Column::name)
      .def_ro("levels", &Column::levels);
  nb::class_<View>(m, "View").def(nb::init<std::string, Matrix, std::vector<Column>>());
  nb::class_<ViewSchema>(m, "ViewSchema").def_ro("name", &ViewSchema::name);
  nb::class_<TrainingCurve>(m, "TrainingCurve")
      .def_ro("name", &TrainingCurve::name)
      .def_ro("loss", &TrainingCurve::loss);
}

// Python acts on a pending Ctrl-C as it enters `progress`, and the exception ends the call.
void construct_run(Run* run, std::size_t threads,
                   const std::function<void(std::string_view, double)>& progress,
                   const std::function<void(bool, std::string_view)>& message) {
  const auto on_progress = [progress](const Progress& now) {
    progress(now.stage, now.fraction);
    return true;
  };
  const auto on_message = [message](Severity severity, std::string_view text) {
    message(severity == Severity::warning, text);
  };
  new (run) Run{threads, on_progress, on_message};
}

// A model pickles as the bytes of its file.
template <class Kind>
nb::class_<Kind> bind_model(nb::module_& m, const char* name) {
  const auto encode = [](const Kind& model) {
    const std::string bytes = without_gil([&] { return to_bytes(model); });
    return nb::bytes(bytes.data(), bytes.size());
  };
  const auto decode = [](Kind* model, const nb::bytes& bytes) {
    new (model) Kind(std::get<Kind>(any_from_bytes(view_of(bytes))));
  };
  return nb::class_<Kind>(m, name)
      .def_prop_ro("metadata", [](const Kind& model) { return metadata_of(model); })
      .def(
          "save",
          [](const Kind& model, const std::filesystem::path& path, const std::string& metadata) {
            std::visit([&](const auto& kind) { save(kind, path); }, with_metadata(model, metadata));
          },
          WithoutGil())
      .def("__reduce__",  // protocols 0 and 1 cannot make the empty object by themselves
           [encode](nb::handle self) {
             return nb::make_tuple(nb::module_::import_("copyreg").attr("__newobj__"),
                                   nb::make_tuple(self.type()),
                                   encode(nb::cast<const Kind&>(self)));
           })
      .def("__setstate__", decode);
}

void bind_classifier(nb::module_& m) {
  nb::class_<SourceSummary>(m, "SourceSummary")
      .def_ro("name", &SourceSummary::name)
      .def_ro("accuracy", &SourceSummary::accuracy)
      .def_ro("weight", &SourceSummary::weight);
  nb::class_<PanelMarker>(m, "PanelMarker")
      .def_ro("view", &PanelMarker::view)
      .def_ro("column", &PanelMarker::column)
      .def_ro("frequency", &PanelMarker::frequency);
  bind_model<Classifier>(m, "Classifier")
      .def_static(
          "train",
          [](const Views& views, const Labels& labels, const std::vector<double>& weights,
             const ClassifierOptions& options, const Run& run, const Labels& groups) {
            return Classifier::train_weighted(views, labels, weights, options, run, groups);
          },
          WithoutGil())
      .def("predict",
           [](const Classifier& self, const Views& views, const PredictOptions& options,
              const Run& run) {
             return to_numpy(without_gil([&] { return self.predict(views, options, run); }),
                             self.classes().size(), self.views().size());
           })
      .def_prop_ro("has_safeguards", &Classifier::has_safeguards)
      .def_prop_ro("classes", &Classifier::classes)
      .def_prop_ro("views", &Classifier::views)
      .def_prop_ro("options", &Classifier::options, nb::rv_policy::copy)
      .def_prop_ro("accuracy_name",
                   [](const Classifier& self) { return self.summary().accuracy_name; })
      .def_prop_ro("panel", [](const Classifier& self) { return self.summary().panel; })
      .def_prop_ro("sources", [](const Classifier& self) { return self.summary().sources; })
      .def_prop_ro("curves", [](const Classifier& self) { return self.summary().curves; });
}

template <class Kind>
nb::class_<Kind> bind_outcome_model(nb::module_& m, const char* name) {
  return bind_model<Kind>(m, name)
      .def_prop_ro("views", [](const Kind& self) { return self.views(); })
      .def_prop_ro("options", [](const Kind& self) { return self.options(); })
      .def_prop_ro("panel", [](const Kind& self) { return self.summary().panel; })
      .def_prop_ro("sources", [](const Kind& self) { return self.summary().sources; })
      .def_prop_ro("curves", [](const Kind& self) { return self.summary().curves; });
}

void bind_outcomes(nb::module_& m) {
  bind_outcome_model<Regressor>(m, "Regressor")
      .def_static(
          "train",
          [](const Views& views, const std::vector<double>& values, const OutcomeOptions& options,
             const Run& run, const Labels& groups) {
            return Regressor::train(views, values, options, run, groups);
          },
          WithoutGil())
      .def("predict", [](const Regressor& self, const Views& views, const PredictOptions& options,
                         const Run& run) {
        return to_numpy(without_gil([&] { return self.predict(views, options, run); }),
                        self.views().size());
      });
  const nb::class_<FollowUp> opaque(m, "FollowUp");
  m.def("follow_ups", [](const std::vector<double>& times, const Labels& statuses) {
    return dataset::to_follow_ups(times, statuses, {}, {});
  });
  bind_outcome_model<SurvivalModel>(m, "SurvivalModel")
      .def_static(
          "train",
          [](const Views& views, const std::vector<FollowUp>& follow_ups,
             const OutcomeOptions& options, const Run& run, const Labels& groups) {
            return SurvivalModel::train(views, follow_ups, options, run, groups);
          },
          WithoutGil())
      .def("predict",
           [](const SurvivalModel& self, const Views& views, const Run& run) {
             return to_numpy(without_gil([&] { return self.predict(views, run); }),
                             self.views().size());
           })
      .def("survival", &survival_table)
      .def_prop_ro("times", [](const SurvivalModel& self) {
        return std::vector(self.times().begin(), self.times().end());
      });
}

template <auto method>
nb::object encode(const Embedder& embedder, const Views& views, const Run& run,
                  const SampleInfo& samples) {
  return to_numpy(without_gil([&] { return (embedder.*method)(views, run, samples); }));
}

void bind_embedder(nb::module_& m) {
  nb::class_<SampleInfo>(m, "SampleInfo").def(nb::init<Texts, Texts>());
  nb::class_<EmbeddedView>(m, "EmbeddedView")
      .def_ro("weight", &EmbeddedView::weight)
      .def_ro("shared_variance", &EmbeddedView::shared_variance)
      .def_ro("own_variance", &EmbeddedView::own_variance);
  bind_model<Embedder>(m, "Embedder")
      .def_static("train",
                  [](const Views& views, const EmbedderOptions& options, const Run& run,
                     const SampleInfo& samples) {
                    Matrix shared;
                    const Embedder embedder = without_gil(
                        [&] { return Embedder::train(views, options, run, &shared, samples); });
                    return std::tuple(embedder, to_numpy(shared));
                  })
      .def("embed", &encode<&Embedder::embed>)
      .def("specific", &encode<&Embedder::specific>)
      .def_prop_ro("views", &Embedder::views)
      .def_prop_ro("summary", &Embedder::summary)
      .def_prop_ro("batches", &Embedder::batches)
      .def_prop_ro("options", &Embedder::options, nb::rv_policy::copy)
      .def_prop_ro("curves", &Embedder::curves);
}

nb::tuple to_arrays(Assignment assigned) {
  const std::size_t rows = assigned.clusters.size();
  return nb::make_tuple(to_numpy(std::move(assigned.clusters), {rows}),
                        to_numpy(std::move(assigned.confidence), {rows}));
}

void bind_clusterer(nb::module_& m) {
  nb::class_<ClusterCountScore>(m, "ClusterCountScore")
      .def_ro("clusters", &ClusterCountScore::clusters)
      .def_ro("score", &ClusterCountScore::score);
  bind_model<Clusterer>(m, "Clusterer")
      .def_static("train",
                  [](const Views& views, const ClustererOptions& options, const Run& run,
                     const SampleInfo& samples) {
                    Assignment assigned;
                    const Clusterer clusterer = without_gil(
                        [&] { return Clusterer::train(views, options, run, &assigned, samples); });
                    return std::tuple(clusterer, to_arrays(std::move(assigned)));
                  })
      .def(
          "assign",
          [](const Clusterer& self, const Views& views, const Run& run, const SampleInfo& samples) {
            return to_arrays(
                without_gil([&] { return self.assign_with_confidence(views, run, samples); }));
          })
      .def_prop_ro("clusters", &Clusterer::clusters)
      .def_prop_ro("embedder", &Clusterer::embedder)
      .def_prop_ro("count_scores", &Clusterer::count_scores);
}

void write_file(const std::filesystem::path& path, const nb::bytes& bytes) {
  OutputFile file(path);
  file.write(view_of(bytes));
  file.commit();
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

}  // namespace

NB_MODULE(_core, m) {
  nb::set_leak_warnings(false);  // a daemon thread or a cache may hold a model until the very end
  nb::register_exception_translator(&translate);
  (void)simd_target();  // refuses a mistyped MANYVIEW_SIMD
  m.attr("version") = version();
  bind_data(m);
  bind_tables(m);
  bind_options(m);
  nb::class_<Run>(m, "Run").def("__init__", &construct_run);
  bind_classifier(m);
  bind_outcomes(m);
  bind_embedder(m);
  bind_clusterer(m);
  bind_analysis(m);
  bind_reading(m);
  m.def("load", &load_any, WithoutGil());
  m.def("write_file", &write_file);
}

}  // namespace manyview::python
