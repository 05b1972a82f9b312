// The collective primitives for CPU tensors, among the processes that a launcher started.
#include "plugins/mpi/world.hpp"

namespace opdock::mpi {
namespace {

void group_place(Call& call) { collective::give_place(call, World::get().place()); }

void group_agree(Call& call) {
  World& world = World::get();
  world.agree(args::GroupAgree(call.args()).claim());
  collective::give_place(call, world.place());
}

void transport(Call& /*call*/, const collective::Transfer& transfer,
               const std::function<void()>& meanwhile) {
  World::get().exchange(transfer, meanwhile);
}

template <void (*kRun)(Call&)>
using Kernel = collective::IfLaunched<true, kRun>;

}  // namespace
}  // namespace opdock::mpi

OPDOCK_PLUGIN(kernels) {
  using namespace opdock::collective;
  using namespace opdock::mpi;
  kernels.add<Kernel<group_place>>("group_place");
  kernels.add<Kernel<group_agree>>("group_agree");
  kernels.add<Kernel<exchange<transport>>>("exchange");
  kernels.add<Kernel<exchange_beside_matmul<transport>>>("exchange_beside_matmul");
}
