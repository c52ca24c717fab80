#include "io/formats/zip_file.hpp"

#include <zip.h>

#include <algorithm>

#include "base/messages.hpp"
#include "base/monitor.hpp"
#include "io/limits.hpp"

namespace manyview::io {

ZipFile::ZipFile(const std::string& path, std::string_view format)
    : file_size_(map_file(path).view.size()),
      zip_(zip_open(path.c_str(), ZIP_RDONLY, nullptr), zip_discard) {
  if (!zip_) refuse("{} is not a {} file, or is cut off; save or copy it again", path, format);
}

std::vector<std::string> ZipFile::names() const {
  std::vector<std::string> all;
  while (const char* name = zip_get_name(zip_.get(), all.size(), 0)) all.emplace_back(name);
  return all;
}

std::optional<Bytes> ZipFile::unpack(const std::string& name, const std::string& where,
                                     const Run& run) const {
  zip_stat_t member;
  if (zip_stat(zip_.get(), name.c_str(), 0, &member) != 0 &&
      zip_stat(zip_.get(), name.c_str(), ZIP_FL_NOCASE, &member) != 0) {
    return {};
  }
  if (member.comp_size > file_size_ || member.size / limits::deflate_ratio > member.comp_size) {
    refuse("{} claims {} bytes, more than the file can hold; copy it again", where, member.size);
  }
  if (member.size > limits::unpacked_bytes) {
    refuse("{} unpacks to {} bytes, past the limit of {} GiB; save it as .npy", where, member.size,
           limits::unpacked_bytes >> 30);
  }
  require_memory(static_cast<double>(member.size), "unpacking " + where);
  Monitor monitor(run, "unpacking " + where, static_cast<double>(member.size));
  // One byte more, since libzip tests the checksum only when a read runs into the end.
  const std::size_t room = member.size + 1;
  const std::shared_ptr<char[]> bytes = std::unique_ptr<char[]>(new char[room]);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(zip_.get(), member.index, 0), zip_fclose);
  std::size_t done = 0;
  zip_int64_t got = -1;
  while (file && (got = zip_fread(file.get(), bytes.get() + done,
                                  std::min<std::size_t>(room - done, 1 << 22))) > 0) {
    done += got;
    monitor.advance(static_cast<double>(got));
  }
  if (got < 0 || done != member.size) refuse("{} is damaged; save or copy it again", where);
  return Bytes{.view = {bytes.get(), done}, .owner = bytes};
}

}  // namespace manyview::io
