#pragma once

#include "manyview/audit.hpp"
#include "manyview/classifier.hpp"
#include "manyview/clusterer.hpp"
#include "manyview/diagnostic.hpp"
#include "manyview/embedder.hpp"
#include "manyview/error.hpp"
#include "manyview/evaluate.hpp"
#include "manyview/explain.hpp"
#include "manyview/model_file.hpp"
#include "manyview/option_list.hpp"
#include "manyview/outcomes.hpp"
#include "manyview/table.hpp"
