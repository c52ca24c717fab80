// The structs of options, each with the list that reads and writes its members.

#include "binding.hpp"

namespace manyview::python {
namespace {

using namespace nb::literals;
using options::Option;

// A list is valid only while its struct lives.
template <class Options>
nb::class_<Options> bind_list(nb::module_& m, const char* name) {
  const auto list = [](Options& self) { return options::list(self); };
  return nb::class_<Options>(m, name).def(nb::init<>()).def("list", list);
}

}  // namespace

void bind_options(nb::module_& m) {
  nb::enum_<Option::Type>(m, "OptionType")
      .value("count", Option::Type::count)
      .value("number", Option::Type::number)
      .value("choice", Option::Type::choice)
      .value("counts", Option::Type::counts)
      .value("by_name", Option::Type::by_name)
      .value("texts", Option::Type::texts);
  nb::class_<Option>(m, "Option")
      .def_ro("name", &Option::name)
      .def_ro("type", &Option::type)
      .def_prop_ro("expected", &Option::expected)
      .def("get", [](const Option& self) { return self.get(); })
      .def("set", &Option::set);
  bind_list<TrainOptions>(m, "TrainOptions");
  bind_list<EmbedderOptions>(m, "EmbedderOptions");
  bind_list<FactorOptions>(m, "FactorOptions");
  bind_list<ImputerOptions>(m, "ImputerOptions");
  bind_list<PredictOptions>(m, "PredictOptions");
  bind_list<EvaluationOptions>(m, "EvaluationOptions")
      .def_rw("retrain", &EvaluationOptions::retrain)
      .def_rw("baseline", &EvaluationOptions::baseline)
      .def_rw("show_ids", &EvaluationOptions::show_ids)
      .def("add_split", [](EvaluationOptions& self, std::vector<std::size_t> train,
                           std::vector<std::size_t> test) {
        self.splits.push_back({std::move(train), std::move(test)});
      });
  bind_list<AuditOptions>(m, "AuditOptions");
  bind_list<ExplainOptions>(m, "ExplainOptions").def_rw("row", &ExplainOptions::row);
  nb::class_<ClustererOptions>(m, "ClustererOptions")
      .def(nb::init<std::optional<std::size_t>, EmbedderOptions>(), "clusters"_a.none(),
           "embedder"_a);
}

}  // namespace manyview::python
