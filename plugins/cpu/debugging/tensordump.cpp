#include <atomic>

#include "opdock/args/system/debugging.hpp"
#include "opdock/npy.hpp"
#include "opdock/plugin.hpp"
#include "plugins/collective/group.hpp"

namespace opdock::cpu {
namespace {

/// Of the whole process, so that two runtimes never write one file.
std::atomic<uint64_t> dump_count = 0;

/// Keeps apart the files of processes that run one program, under MPI, torchrun or srun.
std::string rank_label() {
  std::optional<unsigned> rank = collective::launched_rank();
  rank = rank ? rank : collective::rank_from({"RANK", "SLURM_PROCID"});
  return rank ? "_rank" + std::to_string(*rank) : "";
}

void tensordump(Call& call) {
  const args::Tensordump args(call.args());
  std::string_view name = args.file_name();
  require(name.find('\0') == std::string_view::npos, "file_name holds a null character");
  require(!name.empty() && !name.ends_with('/'), "file_name \"", name, "\" names no file");
  name.remove_suffix(name.ends_with(".npy") ? 4 : 0);
  const std::filesystem::path path =
      text(name, rank_label(), args.mode() == DumpMode::in ? "_in_" : "_", args.tensor().dtype(),
           "_", std::to_string(dump_count++), ".npy");
  std::error_code error;
  if (path.has_parent_path()) {
    std::filesystem::create_directories(path.parent_path(), error);
  }
  require(!error, "cannot create the folder ", path.parent_path().string(), ": ", error.message());
  npy::write(path, args.tensor());
}

}  // namespace

void add_tensordump(Kernels& kernels) { kernels.add("tensordump", tensordump); }

}  // namespace opdock::cpu
