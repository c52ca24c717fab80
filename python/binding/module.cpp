// manyview._core: the C++ API as it is, with the GIL released around every long call.
// ../manyview/_core.pyi lists the same names with their types.

#include "binding.hpp"
#include "manyview/output.hpp"

namespace manyview::python {
namespace {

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
  new (run) Run{threads, on_progress, on_message, remedy};
}

// A model pickles as the bytes of its file.
template <class Kind>
nb::class_<Kind, Model> bind_kind(nb::module_& m, const char* name) {
  return nb::class_<Kind, Model>(m, name)
      .def(nb::init<const Model&>())
      .def("__init__",
           [](Kind* self, const nb::bytes& bytes) { new (self) Kind(from_bytes(view_of(bytes))); })
      .def("__reduce__", [](nb::handle self) {
        const Model& model = nb::cast<const Kind&>(self);
        const std::string bytes = without_gil([&] { return to_bytes(model); });
        return nb::make_tuple(self.type(), nb::make_tuple(to_python(bytes)));
      });
}

void bind_model(nb::module_& m) {
  const auto save_with = [](Model model, const std::filesystem::path& path,
                            const std::string& metadata) {
    model.metadata = metadata;
    save(model, path);
  };
  nb::class_<Model>(m, "Model")
      .def_prop_ro("kind", &Model::kind)
      .def_prop_ro("views", &Model::views)
      .def_ro("metadata", &Model::metadata)
      .def("save", save_with, WithoutGil())
      .def("describe", [](const Model& self) { return describe(self, Style::json); })
      .def("curves", [](const Model& self) {
        nb::dict curves;
        for (const auto& [name, loss] : self.curves()) curves[nb::cast(name)] = loss;
        return curves;
      });
  m.def("load", &load, WithoutGil());
}

nb::object survival_table(const Model& model, const Vector<double>& risks,
                          const Vector<double>& times) {
  const SurvivalModel curves(model);
  std::vector<double> chances;
  chances.reserve(risks.size() * times.size());
  for (std::size_t row = 0; row < risks.size(); ++row) {
    for (std::size_t at = 0; at < times.size(); ++at)
      chances.push_back(curves.survival(risks(row), times(at)));
  }
  return to_numpy(std::move(chances), {risks.size(), times.size()});
}

void bind_supervised(nb::module_& m) {
  bind_kind<SupervisedModel>(m, "SupervisedModel")
      .def_static("train", &SupervisedModel::train, WithoutGil())
      .def("predict", &SupervisedModel::predict_table, WithoutGil())
      .def_prop_ro("classes", &SupervisedModel::classes)
      .def("survival", &survival_table)
      .def("times", [](const Model& self) {
        const SurvivalModel model(self);
        return std::vector(model.times().begin(), model.times().end());
      });
  m.def("concordance", [](const std::vector<double>& risks, const std::vector<double>& times,
                          const Labels& statuses) { return concordance(risks, times, statuses); });
}

template <auto method>
nb::object encode(const Model& model, const Cohort& cohort, const Run& run) {
  return to_numpy(without_gil([&] { return (Embedder(model).*method)(cohort, run); }));
}

void bind_unsupervised(nb::module_& m) {
  bind_kind<Embedder>(m, "Embedder")
      .def_static("train",
                  [](const Cohort& cohort, const EmbedderOptions& options, const Run& run) {
                    Matrix shared;
                    const auto model =
                        without_gil([&] { return Embedder::train(cohort, options, run, &shared); });
                    return std::pair(model, to_numpy(shared));
                  });
  m.def("embed", &encode<&Embedder::embed>);
  m.def("specific", &encode<&Embedder::specific>);
  const auto train_clusterer = [](const Cohort& cohort, const ClustererOptions& options,
                                  const Run& run) {
    Assignment assigned;
    const Clusterer model = Clusterer::train(cohort, options, run, &assigned);
    return std::pair(model, to_result(assigned));
  };
  const auto assign = [](const Clusterer& self, const Cohort& cohort, const Run& run) {
    return to_result(self.assign(cohort, run));
  };
  bind_kind<Clusterer>(m, "Clusterer")
      .def_static("train", train_clusterer, WithoutGil())
      .def("assign", assign, WithoutGil());
  bind_kind<Factors>(m, "Factors")
      .def_static("train", &Factors::train, WithoutGil())
      .def("loadings", &Factors::loadings)
      .def("project", [](const Factors& self, const Cohort& cohort, const Run& run) {
        return to_numpy(without_gil([&] { return self.project(cohort, run); }));
      });
  bind_kind<Imputer>(m, "Imputer")
      .def_static("train", &Imputer::train, WithoutGil())
      .def("fill", &Imputer::fill, WithoutGil())
      .def("quality", &Imputer::quality, WithoutGil());
}

void write_file(const std::filesystem::path& path, const nb::bytes& bytes) {
  OutputFile file(path);
  file.write(view_of(bytes));
  file.commit();
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const DataError& error) {
    PyErr_SetString(PyExc_ValueError, to_message(error.diagnostic(), remedy).c_str());
  } catch (const InputError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

}  // namespace

NB_MODULE(_core, m) {
  nb::set_leak_warnings(false);  // a daemon thread or a cache may hold a model until the very end
  // Also a ValueError, since the size may be a damaged file's claim.
  const nb::exception<OutOfMemory> too_large(
      m, "OutOfMemory",
      nb::make_tuple(nb::handle(PyExc_MemoryError), nb::handle(PyExc_ValueError)));
  nb::register_exception_translator(&translate);
  (void)simd_target();  // refuses a mistyped MANYVIEW_SIMD
  m.attr("version") = version();
  nb::class_<Run>(m, "Run").def("__init__", &construct_run);
  bind_arrays(m);
  bind_tables(m);
  bind_options(m);
  bind_model(m);
  bind_supervised(m);
  bind_unsupervised(m);
  bind_analysis(m);
  bind_reading(m);
  m.def("write_file", &write_file);
}

}  // namespace manyview::python
