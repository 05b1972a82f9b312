#include "loader/manifest_note.hpp"

#include <elf.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <fstream>
#include <optional>

#include "registry/manifest.hpp"

namespace opdock {
namespace {

#if defined(__x86_64__)
constexpr Elf64_Half kMachine = EM_X86_64;
#elif defined(__aarch64__)
constexpr Elf64_Half kMachine = EM_AARCH64;
#else
#error "Add this processor's ELF machine number."
#endif

constexpr std::string_view kOwner{"opdock\0", 7};

class ElfFile {
 public:
  explicit ElfFile(const std::filesystem::path& path) : stream_(path, std::ios::binary) {
    std::error_code error;
    size_ = std::filesystem::file_size(path, error);
    if (error || !stream_) {
      fail(OD_NOT_FOUND, "cannot read the file", error ? ": " + error.message() : "");
    }
  }

  void require_range(uint64_t offset, uint64_t count) const {
    require(offset <= size_ && count <= size_ - offset, "the file is truncated");
  }

  std::string bytes(uint64_t offset, uint64_t count) {
    require_range(offset, count);
    std::string result(count, '\0');
    stream_.seekg(static_cast<std::streamoff>(offset))
        .read(result.data(), static_cast<std::streamsize>(count));
    require(stream_.good(), "cannot read the file");
    return result;
  }

  template <class T>
  T read(uint64_t offset) {
    T result;
    std::memcpy(&result, bytes(offset, sizeof(T)).data(), sizeof(T));
    return result;
  }

  uint64_t size() const { return size_; }

 private:
  std::ifstream stream_;
  uint64_t size_ = 0;
};

std::optional<std::string> find_note(ElfFile& file, const Elf64_Phdr& segment) {
  const uint64_t alignment = segment.p_align == 8 ? 8 : 4;
  const auto aligned = [&](uint64_t offset) {
    return (offset + alignment - 1) / alignment * alignment;
  };
  for (uint64_t offset = segment.p_offset;
       offset + sizeof(Elf64_Nhdr) <= segment.p_offset + segment.p_filesz;) {
    const auto note = file.read<Elf64_Nhdr>(offset);
    const uint64_t body = aligned(offset + sizeof(note) + note.n_namesz);
    if (note.n_namesz == kOwner.size() &&
        file.bytes(offset + sizeof(note), kOwner.size()) == kOwner) {
      require(note.n_type <= OD_ABI_VERSION, "it was built for ABI version ", note.n_type,
              ", and this opdock has version ", OD_ABI_VERSION);
      require(note.n_descsz <= Manifest::kMaxBytes, "its manifest has more than ",
              Manifest::kMaxBytes, " bytes");
      return file.bytes(body, note.n_descsz);
    }
    offset = aligned(body + note.n_descsz);
  }
  return std::nullopt;
}

}  // namespace

std::string read_manifest_note(const std::filesystem::path& path) {
  static_assert(std::endian::native == std::endian::little);
  ElfFile file(path);
  require(file.size() >= SELFMAG && file.bytes(0, SELFMAG) == ELFMAG,
          "the file is not a shared library");
  const auto header = file.read<Elf64_Ehdr>(0);
  require(header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_ident[EI_DATA] == ELFDATA2LSB &&
              header.e_machine == kMachine,
          "it was built for another kind of processor");

  std::optional<std::string> manifest;
  file.require_range(header.e_phoff, uint64_t{header.e_phnum} * sizeof(Elf64_Phdr));
  for (uint64_t index = 0; index < header.e_phnum; ++index) {
    const auto segment = file.read<Elf64_Phdr>(header.e_phoff + (index * sizeof(Elf64_Phdr)));
    // dlopen would map a segment past the file's end, and the process would die on touching it.
    file.require_range(segment.p_offset, segment.p_filesz);
    if (segment.p_type == PT_NOTE && !manifest) {
      manifest = find_note(file, segment);
    }
  }
  require(manifest.has_value(), "the library has no opdock manifest");
  return *manifest;
}

}  // namespace opdock
