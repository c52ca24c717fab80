#include "manyview/model_file.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "manyview/output.hpp"
#include "manyview/path.hpp"

namespace manyview {

void save(const Model& model, const std::filesystem::path& path) {
  const std::string bytes = to_bytes(model);
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

Model load(const std::filesystem::path& path) {
  const std::string name = path_text(path);
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse("cannot open the model {}: {}; check the path", name, error.message());
  require_memory(3.0 * static_cast<double>(size), "the model " + name);
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    refuse("cannot open the model {}: {}; check its permissions", name,
           std::generic_category().message(errno));
  return from_bytes(bytes, name);
}

}  // namespace manyview
