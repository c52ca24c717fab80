#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>
#include <utility>

#include "manyview/error.hpp"
#include "manyview/output.hpp"
#include "manyview/path.hpp"
#include "manyview/terminal.hpp"
#include "platform/part_file.hpp"
#include "platform/system.hpp"

namespace manyview {
namespace {

namespace fs = std::filesystem;

std::string last_error() { return std::generic_category().message(errno); }

bool is_standard_output(const fs::path& path) { return path.empty() || path == "-"; }

/// The 3 of /dev/fd/3, for a path whose folder has no link in it.
std::optional<int> descriptor_of(const fs::path& path) {
  const auto lists_descriptors = [&](const char* folder) {
    std::error_code ignored;
    return fs::equivalent(path.parent_path(), folder, ignored);
  };
  const std::string name = path_text(path.filename());
  int descriptor = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), descriptor);
  if (error != std::errc() || *end != '\0') return {};
  if (std::ranges::none_of(std::array{"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"},
                           lists_descriptors))
    return {};
  return descriptor;
}

/// Follows links, even to a file that is not there yet, but not past a descriptor.
fs::path follow_links(const fs::path& start) {
  constexpr int most_links = 40;  // the kernel's own limit
  std::error_code error;
  fs::path path = fs::absolute(start, error);
  for (int links = 0; links < most_links; ++links) {
    const fs::path folder = fs::canonical(path.parent_path(), error);
    if (error) break;
    path = folder / path.filename();
    if (descriptor_of(path) || !fs::is_symlink(path, error)) break;
    path = folder / fs::read_symlink(path, error);
  }
  return path;
}

}  // namespace

OutputFile::OutputFile(const fs::path& path) : name_(path_text(path)) {
  if (is_standard_output(path)) {
    name_ = "standard output";
    file_ = stdout;
    return;
  }
  target_ = follow_links(path);
  if (const auto descriptor = descriptor_of(target_)) {
    // Opening its path again would lose what the shell's >> has kept.
    file_ = platform::open_to_write(*descriptor);
    if (file_ == nullptr) refuse_path("it is not open for writing");
    return;
  }
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status) || !path.has_filename()) {
    throw InputError(fmt::format("cannot write {}: it is a folder; name a file inside it", name_));
  }
  if (!platform::may_write(path) && errno != ENOENT) refuse_path(last_error());
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    target_ = path;
    return;
  }
  // A probe only: a run killed during the long work that follows leaves nothing behind.
  part_ = std::make_unique<platform::PartFile>(target_.parent_path());
  std::FILE* probe = platform::open_to_write(part_->path(), true);
  if (probe == nullptr) refuse_path(last_error());
  (void)std::fclose(probe);
  platform::remove_file(part_->path().c_str());
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) (void)std::fclose(file_);
}

void OutputFile::open() {
  if (file_ != nullptr) return;
  file_ = platform::open_to_write(part_ ? part_->path() : target_, part_ != nullptr);
  if (file_ == nullptr) fail();
  std::error_code ignored;
  if (const auto old = fs::status(target_, ignored); part_ && fs::exists(old)) {
    fs::permissions(part_->path(), old.permissions(), ignored);
  }
}

void OutputFile::write(std::string_view bytes) {
  open();
  if (!is_terminal_) is_terminal_ = platform::is_terminal(file_);
  std::string shown_text;
  if (*is_terminal_) bytes = shown_text = printable(bytes);
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
  if (!part_ && std::fflush(file_) != 0) fail();  // a reader may be waiting
}

void OutputFile::commit() {
  open();
  if (std::fflush(file_) != 0) fail();
  if (!part_) return;
  if (!platform::write_to_disk(file_) || std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  std::error_code error;
  fs::rename(part_->path(), target_, error);
  if (error)
    throw Error(fmt::format("cannot replace {}: {}; is it open in another program?", name_,
                            error.message()));
  part_.reset();
}

void OutputFile::refuse_path(const std::string& reason) const {
  throw InputError(fmt::format("cannot write {}: {}; choose another path", name_, reason));
}

void OutputFile::fail() const {
  throw Error(fmt::format("cannot write {}: {}", name_, last_error()));
}

bool same_destination(const std::string& one, const std::string& other) {
  const auto place = [](const std::string& path) {
    return follow_links(to_path(is_standard_output(to_path(path)) ? "/dev/stdout" : path));
  };
  const fs::path first = place(one);
  const fs::path second = place(other);
  return first == second || platform::are_one_file(first, second);
}

bool would_overwrite(const std::string& output, const std::string& input) {
  std::error_code ignored;
  return fs::is_regular_file(to_path(output), ignored) &&
         fs::equivalent(to_path(output), to_path(input == "-" ? "/dev/stdin" : input), ignored);
}

}  // namespace manyview
