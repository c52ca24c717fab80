#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <system_error>

#include "manyview/error.hpp"
#include "manyview/output.hpp"
#include "manyview/terminal.hpp"
#include "platform/part_file.hpp"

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
  const std::string name = path.filename();
  int descriptor = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), descriptor);
  if (error != std::errc() || *end != '\0') return {};
  if (!lists_descriptors("/proc/self/fd") && !lists_descriptors("/proc/thread-self/fd")) return {};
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

OutputFile::OutputFile(const fs::path& path) : name_(path.string()) {
  if (is_standard_output(path)) {
    name_ = "standard output";
    file_ = stdout;
    return;
  }
  target_ = follow_links(path);
  if (const auto descriptor = descriptor_of(target_)) {
    use_descriptor(*descriptor);
    return;
  }
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (fs::is_directory(status) || !path.has_filename()) {
    throw InputError(fmt::format("cannot write {}: it is a folder; name a file inside it", name_));
  }
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse_path(last_error());
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    target_ = path;
    return;
  }
  // A probe only: a run killed during the long work that follows leaves nothing behind.
  part_ = std::make_unique<platform::PartFile>(target_.parent_path());
  std::FILE* probe = std::fopen(part_->path(), "wbx");
  if (probe == nullptr) refuse_path(last_error());
  (void)std::fclose(probe);
  unlink(part_->path());
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) (void)std::fclose(file_);
}

// Opening its path again would lose what the shell's >> has kept.
void OutputFile::use_descriptor(int descriptor) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) refuse_path(last_error());
  file_ = fdopen(copy, "wb");
  if (file_ != nullptr) return;
  close(copy);
  refuse_path("it is not open for writing");
}

void OutputFile::open() {
  if (file_ != nullptr) return;
  file_ = part_ ? std::fopen(part_->path(), "wbx") : std::fopen(target_.c_str(), "wb");
  if (file_ == nullptr) fail();
  std::error_code ignored;
  if (const auto old = fs::status(target_, ignored); part_ && fs::exists(old)) {
    fs::permissions(part_->path(), old.permissions(), ignored);
  }
}

void OutputFile::write(std::string_view bytes) {
  open();
  if (!is_terminal_) is_terminal_ = isatty(fileno(file_)) != 0;
  std::string shown_text;
  if (*is_terminal_) bytes = shown_text = printable(bytes);
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  open();
  if (std::fflush(file_) != 0) fail();
  if (!part_) return;
  if (fsync(fileno(file_)) != 0 || std::rename(part_->path(), target_.c_str()) != 0) fail();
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
    return follow_links(is_standard_output(path) ? "/dev/stdout" : path);
  };
  const fs::path first = place(one);
  const fs::path second = place(other);
  struct stat a{};
  struct stat b{};
  // Standard output and standard error may well share a terminal.
  return first == second || (stat(first.c_str(), &a) == 0 && stat(second.c_str(), &b) == 0 &&
                             a.st_dev == b.st_dev && a.st_ino == b.st_ino && !S_ISCHR(a.st_mode));
}

bool would_overwrite(const std::string& output, const std::string& input) {
  std::error_code ignored;
  return fs::is_regular_file(output, ignored) &&
         fs::equivalent(output, input == "-" ? "/dev/stdin" : input, ignored);
}

}  // namespace manyview
