#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/array.hpp"
#include "manyview/error.hpp"

namespace manyview::io {

/// Thrown for a sound .npy array that is neither a matrix nor a vector of numbers or text.
class UnusableArray : public InputError {
 public:
  using InputError::InputError;
};

[[nodiscard]] Array parse_npy(const Bytes& bytes, const std::string& where);

/// The bytes in front of the values of a float32 .npy file in C order.
[[nodiscard]] std::string npy_header(std::size_t rows, std::size_t cols);

/// The named arrays of a .npz file, or the one unnamed array of a SciPy sparse matrix.
[[nodiscard]] std::vector<Array> read_npz(const std::string& path, const Run& run);

/// The numeric variables of a MATLAB file. Those in a cell X are named X1, X2 and so on.
[[nodiscard]] std::vector<Array> read_mat(const std::string& path, const Run& run);

[[nodiscard]] Array read_matrix_market(const std::string& path, const Run& run);

}  // namespace manyview::io
