// The collective primitives of a process without peers, which so needs no MPI.
#include "opdock/args/system/collectives.hpp"
#include "plugins/collective/group.hpp"

namespace opdock::cpu {
namespace {

void place(Call& call) { collective::give_place(call, {}); }

void exchange(Call& call) {
  const args::Exchange args(call.args());
  collective::require_world(args.group());
  std::copy_n(args.sent().data<std::byte>(), args.sent().count() * bytes_of(args.sent().dtype()),
              call.output(0).data<std::byte>());
}

}  // namespace

void add_lone_rank(Kernels& kernels) {
  kernels.add<collective::IfLaunched<false, place>>("group_place");
  kernels.add<collective::IfLaunched<false, place>>("group_agree");
  kernels.add<collective::IfLaunched<false, exchange>>("exchange");
}

}  // namespace opdock::cpu
