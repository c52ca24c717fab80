#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace manyview::io {

/// A list of short texts in one block, at a fraction of the memory of a string each.
class Texts {
 public:
  void push_back(std::string_view text) {
    bytes_.append(text);
    ends_.push_back(bytes_.size());
  }

  [[nodiscard]] std::size_t size() const { return ends_.size(); }
  [[nodiscard]] bool empty() const { return ends_.empty(); }

  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    const std::size_t begin = index == 0 ? 0 : ends_[index - 1];
    return {bytes_.data() + begin, ends_[index] - begin};
  }

 private:
  std::string bytes_;
  std::vector<std::size_t> ends_;
};

}  // namespace manyview::io
