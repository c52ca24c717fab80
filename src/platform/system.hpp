#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

// The calls that differ between posix.cpp and windows.cpp. One that fails sets errno.
namespace manyview::platform {

/// The bytes that the machine, its container and the process's own limits allow.
[[nodiscard]] double usable_memory();

/// The cores that the process may run on, or fewer under a quota of CPU time. At least one.
[[nodiscard]] std::size_t usable_cores();

/// Asks for huge pages behind this memory, where the system has them.
void advise_huge_pages(void* start, std::size_t bytes);

/// A descriptor, or −1. The path "-" is standard input.
[[nodiscard]] int open_to_read(const std::filesystem::path& path);
/// How many bytes it took, or −1.
[[nodiscard]] std::ptrdiff_t read_some(int descriptor, std::span<char> buffer);
/// Whether a read would return at once, after waiting at most this long.
[[nodiscard]] bool can_read(int descriptor, int milliseconds);
/// The first `size` bytes, which outlive the descriptor, or null.
[[nodiscard]] std::shared_ptr<const void> map_to_read(int descriptor, std::size_t size);
void close_descriptor(int descriptor);

/// Null if it fails, as an `exclusive` one does where the file exists.
[[nodiscard]] std::FILE* open_to_write(const std::filesystem::path& path, bool exclusive);
/// Writes through a copy of the descriptor.
[[nodiscard]] std::FILE* open_to_write(int descriptor);
[[nodiscard]] bool may_write(const std::filesystem::path& path);
[[nodiscard]] bool write_to_disk(std::FILE* file);
[[nodiscard]] bool is_terminal(std::FILE* file);
/// Whether both exist and are one file or pipe. A terminal is none, since streams may well share
/// it.
[[nodiscard]] bool are_one_file(const std::filesystem::path& one,
                                const std::filesystem::path& other);
/// Safe in the handler of a signal.
void remove_file(const std::filesystem::path::value_type* path) noexcept;

/// In the quotes that the system's usual shell takes.
[[nodiscard]] std::string shell_quoted(std::string_view text);

}  // namespace manyview::platform
