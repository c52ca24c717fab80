#pragma once

#include <memory>
#include <utility>

#include "manyview/classifier.hpp"
#include "manyview/clusterer.hpp"

namespace manyview {

/// The door between a public model and what it holds.
struct Internals {
  template <class Public>
  static const auto& model(const Public& holder) {
    return *holder.model_;
  }

  template <class Public, class Model>
  static Public wrap(Model model) {
    return Public(std::make_shared<const Model>(std::move(model)));
  }
};

}  // namespace manyview
