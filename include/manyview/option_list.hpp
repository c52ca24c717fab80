#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "manyview/audit.hpp"
#include "manyview/evaluate.hpp"
#include "manyview/explain.hpp"
#include "manyview/factors.hpp"
#include "manyview/imputer.hpp"

// The members of each struct of options, by name. Checking, the model file, `inspect`, the command
// line and Python all follow from these lists.
namespace manyview::options {

using Counts = std::vector<std::size_t>;
using ByName = std::map<std::string, double>;

/// An option's value in a form that every front end can read. A choice is its name.
using Value =
    std::variant<std::monostate, std::uint64_t, double, std::string, Counts, ByName, Labels>;

/// One option, bound to the member of a public struct that holds it.
struct Option {
  /// In the order of `Value`'s alternatives. An option `by_name` gives numbers for single views or
  /// classes. It refines the option before it in the list, and shares its flag and parameter.
  enum class Type { count = 1, number, choice, counts, by_name, texts };

  std::string name{};  ///< In a model file and in JSON. The flag has '-' for '_'.
  std::string help{};  ///< For an option `by_name`, what it names: "VIEW".
  Type type = Type::count;
  double least = 0;
  double most = 0;
  std::vector<std::string> choices{};
  Value fallback{};  ///< What the preset gives it when the user does not.

  std::function<Value()> get{};  ///< Gives `std::monostate` while the option is not set.
  std::function<void(const Value&)> store{};

  /// What a user may give, such as "a whole number from 1 to 100".
  [[nodiscard]] std::string expected() const;
  [[nodiscard]] bool accepts(const Value& value) const;

  /// Refuses a value that it does not accept. The front end adds the option's name in its own
  /// terms.
  void set(const Value& value) const;
};

using List = std::vector<Option>;

[[nodiscard]] List list(TrainOptions& options);
[[nodiscard]] List list(EmbedderOptions& options);
[[nodiscard]] List list(FactorOptions& options);
[[nodiscard]] List list(ImputerOptions& options);
[[nodiscard]] List list(PredictOptions& options);
[[nodiscard]] List list(EvaluationOptions& options);
[[nodiscard]] List list(ExplainOptions& options);
[[nodiscard]] List list(AuditOptions& options);

}  // namespace manyview::options
