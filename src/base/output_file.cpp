#include "base/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "base/messages.hpp"

namespace manyview {

namespace fs = std::filesystem;

namespace {
std::string last_error() { return std::generic_category().message(errno); }
}  // namespace

OutputFile::OutputFile(const fs::path& path) : name_(path.string()), target_(path) {
  if (path.empty() || path == "-") {
    name_ = "standard output";
    file_ = stdout;
    return;
  }
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status) || !path.has_filename()) {
    refuse("cannot write {}: it is a folder; name a file inside it", name_);
  }
  if (fs::exists(status) && access(path.c_str(), W_OK) != 0) {
    refuse("cannot write {}: {}; choose another path", name_, last_error());
  }
  if (fs::exists(status) && !fs::is_regular_file(status)) return;

  if (fs::exists(status)) target_ = fs::canonical(path);  // keeps a symbolic link a link
  temporary_ = target_.parent_path() / fmt::format(".manyview-{:08x}.part", std::random_device()());
  // A probe only: a run killed during the long work that follows leaves nothing behind.
  std::FILE* probe = std::fopen(temporary_.c_str(), "wbx");
  if (probe == nullptr) refuse("cannot write {}: {}; choose another path", name_, last_error());
  (void)std::fclose(probe);
  fs::remove(temporary_, ignored);
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) (void)std::fclose(file_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::open() {
  if (file_ != nullptr) return;
  file_ = temporary_.empty() ? std::fopen(target_.c_str(), "wb")
                             : std::fopen(temporary_.c_str(), "wbx");
  if (file_ == nullptr) fail();
  std::error_code ignored;
  if (const auto old = fs::status(target_, ignored); !temporary_.empty() && fs::exists(old)) {
    fs::permissions(temporary_, old.permissions(), ignored);
  }
}

void OutputFile::write(std::string_view bytes) {
  open();
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  open();
  if (std::fflush(file_) != 0) fail();
  if (temporary_.empty()) return;
  if (fsync(fileno(file_)) != 0 || std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", name_, last_error()));
}

}  // namespace manyview
