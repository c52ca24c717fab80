#include "platform/part_file.hpp"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <random>

#include "platform/system.hpp"

namespace manyview::platform {
namespace {

constexpr std::size_t longest_path = 4096;

// A signal handler can neither lock nor rely on the heap, so the names are copied to fixed slots.
struct Slot {
  std::atomic<bool> taken;
  std::atomic<bool> filled;
  std::array<std::filesystem::path::value_type, longest_path> path;
};

std::array<Slot, 32> slots;

}  // namespace

PartFile::PartFile(const std::filesystem::path& folder)
    : path_(folder / fmt::format(".manyview-{:08x}.part", std::random_device()())) {
  while (slot_ < slots.size() && slots[slot_].taken.exchange(true)) ++slot_;
  if (slot_ == slots.size() || path_.native().size() >= longest_path) return;
  Slot& slot = slots[slot_];
  slot.path[path_.native().copy(slot.path.data(), longest_path)] = '\0';
  slot.filled = true;
}

PartFile::~PartFile() {
  remove_file(path_.c_str());
  if (slot_ == slots.size()) return;
  slots[slot_].filled = false;
  slots[slot_].taken = false;
}

void PartFile::remove_all() noexcept {
  for (const Slot& slot : slots) {
    if (slot.filled) remove_file(slot.path.data());
  }
}

}  // namespace manyview::platform
