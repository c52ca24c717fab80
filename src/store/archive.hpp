#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "store/tensor.hpp"

namespace manyview::store {

using Integers = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;
using Setting = std::variant<std::int64_t, double, std::string, Integers, Texts>;

/// Rises with any change that an older release would misread. See migration.cpp.
inline constexpr int format_version = 5;

/// What a model file holds, under dotted names such as "expert.0.weight".
struct Archive {
  int version = format_version;
  std::map<std::string, Setting> settings;
  std::map<std::string, Tensor> tensors;
};

/// Writes under one prefix of an archive.
class Writer {
 public:
  explicit Writer(Archive& archive, std::string prefix = {})
      : archive_(archive), prefix_(std::move(prefix)) {}

  [[nodiscard]] Writer in(std::string_view part) const;
  [[nodiscard]] Writer in(std::string_view list, std::size_t index) const;

  void set(std::string_view name, Setting value) const;
  void count(std::string_view name, std::size_t value) const;
  void counts(std::string_view name, std::span<const std::size_t> values) const;
  /// Refuses values that are not finite, so that no file ever holds one.
  void tensor(std::string_view name, ConstBlock values) const;
  void floats(std::string_view name, std::span<const float> values) const;
  void integers(std::string_view name, std::span<const std::int32_t> values) const;

  /// Calls `save(item, writer)`, found by the item's namespace, for each item.
  template <class T>
  void list(std::string_view name, const std::vector<T>& items) const {
    count(name, items.size());
    for (std::size_t i = 0; i < items.size(); ++i) save(items[i], in(name, i));
  }

 private:
  Archive& archive_;
  std::string prefix_;
};

/// Reads under one prefix of an archive. Whatever is absent or out of range is an `InputError`.
class Reader {
 public:
  explicit Reader(const Archive& archive, std::string prefix = {})
      : archive_(archive), prefix_(std::move(prefix)) {}

  [[nodiscard]] Reader in(std::string_view part) const;
  [[nodiscard]] Reader in(std::string_view list, std::size_t index) const;

  [[nodiscard]] bool has(std::string_view name) const;
  /// The names of the settings under the prefix.
  [[nodiscard]] Texts names() const;
  [[nodiscard]] std::size_t count(std::string_view name, std::size_t most = SIZE_MAX) const;
  [[nodiscard]] std::vector<std::size_t> counts(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name) const;
  /// A number from `least` to `most`, such as a constant that prediction depends on.
  [[nodiscard]] float number(std::string_view name, double least, double most) const;
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] Texts texts(std::string_view name) const;
  [[nodiscard]] Buffer tensor(std::string_view name) const;
  [[nodiscard]] Buffer tensor(std::string_view name, std::size_t rows, std::size_t cols) const;
  [[nodiscard]] std::vector<float> floats(std::string_view name) const;
  [[nodiscard]] std::vector<std::int32_t> integers(std::string_view name) const;

  /// The position of the text `name` among `choices`, as an enumerator.
  template <class Enum>
  [[nodiscard]] Enum choice(std::string_view name, std::span<const char* const> choices) const {
    const std::string chosen = text(name);
    std::size_t at = 0;
    while (at < choices.size() && chosen != choices[at]) ++at;
    require(at < choices.size(), name);
    return static_cast<Enum>(at);
  }

  /// Gives `load(reader)` for each item.
  template <class Load>
  [[nodiscard]] auto list(std::string_view name, const Load& load) const {
    std::vector<decltype(load(*this))> items;
    for (std::size_t i = 0, size = count(name); i < size; ++i) items.push_back(load(in(name, i)));
    return items;
  }

  /// Refuses the file, naming the entry, unless `holds`.
  void require(bool holds, std::string_view name) const;

 private:
  template <class T>
  const T& setting(std::string_view name) const;

  const Archive& archive_;
  std::string prefix_;
};

}  // namespace manyview::store
