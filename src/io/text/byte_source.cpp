#include "io/text/byte_source.hpp"

#include <zlib.h>

#include <filesystem>
#include <memory>
#include <new>
#include <system_error>
#include <utility>

#include "base/messages.hpp"
#include "base/monitor.hpp"
#include "manyview/path.hpp"
#include "platform/input.hpp"

namespace manyview::io {
namespace {

constexpr std::size_t step_bytes = 1 << 16;

double size_on_disk(const std::string& path) {
  std::error_code unknown;  // a pipe has no size, and shows no progress
  return static_cast<double>(std::filesystem::file_size(to_path(path), unknown));
}

// Not by gzread, which silently drops whatever follows the last member.
class FileBytes {
 public:
  FileBytes(const std::string& path, const std::string& name, const Run& run)
      : name_(name),
        run_(run),
        monitor_(run, "reading " + name, size_on_disk(path)),
        file_(path, [this](std::error_code error) { allow_retry(error); }) {}
  FileBytes(const FileBytes&) = delete;
  FileBytes& operator=(const FileBytes&) = delete;
  ~FileBytes() { inflateEnd(&stream_); }

  bool append(std::string& text, std::size_t wanted, bool may_pause) {
    const std::size_t start = text.size(), goal = start + wanted;
    if (!std::exchange(started_, true)) {
      gzipped_ = at_member();
      if (!gzipped_) text += packed_;
      if (gzipped_ && inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
    }
    do {
      if (may_pause && !gzipped_ && text.size() > start && !file_.is_ready(patience_)) {
        patience_ = {};
        return true;
      }
    } while (text.size() < goal && (gzipped_ ? unpack(text) : read_step(text)));
    return false;
  }

 private:
  // A signal interrupts a blocked call, and the caller decides whether it ends the work.
  void allow_retry(std::error_code error) const {
    if (error != std::errc::interrupted) refuse("cannot read {}: {}", name_, error.message());
    if (run_.on_progress && !run_.on_progress({"reading " + name_, 0})) throw Cancelled();
  }

  bool read_step(std::string& bytes) {
    if (at_end_) return false;
    const std::size_t kept = bytes.size();
    bytes.resize(kept + step_bytes);
    const std::size_t got = file_.read(std::span(bytes).subspan(kept));
    bytes.resize(kept + got);
    monitor_.advance(static_cast<double>(got));
    at_end_ = got == 0;
    return !at_end_;
  }

  bool at_member() {
    while (packed_.size() < 2 && read_step(packed_)) {
    }
    return packed_.starts_with("\x1f\x8b");
  }

  bool unpack(std::string& text) {
    if (!in_member_ && !at_member()) {
      require_only_padding();
      return false;
    }
    if (packed_.empty()) read_step(packed_);
    const std::size_t kept = text.size();
    text.resize(kept + step_bytes);
    stream_.next_in = reinterpret_cast<Bytef*>(packed_.data());
    stream_.avail_in = static_cast<uInt>(packed_.size());
    stream_.next_out = reinterpret_cast<Bytef*>(text.data() + kept);
    stream_.avail_out = step_bytes;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      refuse("{} is a damaged or cut-off gzip file; copy it again", name_);
    }
    packed_.erase(0, packed_.size() - stream_.avail_in);
    text.resize(text.size() - stream_.avail_out);
    in_member_ = status == Z_OK;
    if (!in_member_) inflateReset(&stream_);
    return true;
  }

  // Archivers pad a file with zeros, which hold nothing.
  void require_only_padding() {
    do {
      if (packed_.find_first_not_of('\0') != std::string::npos) {
        refuse(
            "{} goes on after the end of its gzip data; unpack it with 'gzip -cdf', or copy it "
            "again",
            name_);
      }
      packed_.clear();
    } while (read_step(packed_));
  }

  std::string name_;
  const Run& run_;
  Monitor monitor_;
  platform::InputFile file_;
  std::string packed_;  // read, and not yet unpacked
  z_stream stream_{};
  std::chrono::milliseconds patience_{100};  // so that a piped file comes whole
  bool started_ = false;
  bool gzipped_ = false;
  bool in_member_ = false;
  bool at_end_ = false;
};

}  // namespace

ByteSource open_bytes(const std::string& path, const std::string& name, const Run& run,
                      bool may_pause) {
  return
      [may_pause, file = std::make_shared<FileBytes>(path, name, run)](
          std::string& text, std::size_t wanted) { return file->append(text, wanted, may_pause); };
}

}  // namespace manyview::io
