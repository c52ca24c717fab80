#pragma once

#include "manyview/option_list.hpp"
#include "store/archive.hpp"

namespace manyview::options {

/// An embedder's list, with the defaults for this many training rows.
[[nodiscard]] List list(EmbedderOptions& options, std::size_t rows);
/// Those of the options that `task` takes.
[[nodiscard]] List list(TrainOptions& options, const Task& task);

/// Gives each option that is not set its preset's value, and refuses any that is out of range.
void complete(const List& list);

template <class Options, class... Context>
Options completed(Options options, const Context&... context) {
  complete(list(options, context...));
  return options;
}

/// Refuses an option that is set, and that `task` does not take.
template <class Options>
void require_own(Options options, const Task& task);

void save(const List& list, const store::Writer& out);

template <class Options, class... Context>
void save_copy(Options options, const store::Writer& out, const Context&... context) {
  save(list(options, context...), out);
}

/// An option that an older model lacks gets its preset's value.
void load(const List& list, const store::Reader& in);

}  // namespace manyview::options
