#pragma once

#include "manyview/read.hpp"

namespace manyview::io {

/// Sets up the options to read labels from this column or row, or from the only one if it is "".
void expect_labels(TableOptions& options, const std::string& name);

/// Takes over what a user set in `given`.
void override_with(TableOptions& options, const TableOptions& given);

/// Adds what the model knows of this view, or of all its views when none has that name.
void expect_model_columns(TableOptions& options, const std::string& view,
                          std::span<const ViewSchema> model);

}  // namespace manyview::io
