// Stand-ins for the functions of NCCL that the nccl plugin calls. Each refuses what NVIDIA's manual
// rules out. When the stream gets to a transfer, the CPU's `exchange` moves its bytes.
#include <nccl.h>

#include <cstring>
#include <optional>

#include "opdock/ops.hpp"
#include "tests/support/cuda/simulator.hpp"

// NOLINTBEGIN(readability-identifier-naming): NCCL's names
struct ncclComm {
  int size;
  int rank;
  int device;
};

namespace {

using namespace opdock;
namespace simulator = test::simulator;

constexpr std::string_view kId = "from rank 0";

struct Message {
  std::span<uint8_t> bytes;
  int peer;
  ncclComm_t communicator;
  cudaStream_t stream;
};

struct Group {
  std::optional<Message> sent;
  std::optional<Message> received;
};

std::optional<Group> group;

ncclResult_t note(std::optional<Message> Group::* side, ncclDataType_t type,
                  const Message& message) {
  if (!group || type != ncclUint8 || simulator::bound_device() != message.communicator->device ||
      !simulator::is_allocated(message.bytes.data(), message.bytes.size())) {
    return ncclInvalidUsage;
  }
  (*group).*side = message;
  return ncclSuccess;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

ncclResult_t ncclGetUniqueId(ncclUniqueId* uniqueId) {
  *uniqueId = {};
  std::ranges::copy(kId, uniqueId->internal);
  return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t* comm, int nranks, ncclUniqueId commId, int rank) {
  if (commId.internal != kId || simulator::bound_device() < 0) {
    return ncclInvalidArgument;
  }
  *comm = new ncclComm{nranks, rank, simulator::bound_device()};
  return ncclSuccess;
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
  delete comm;
  return ncclSuccess;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t /*comm*/, ncclResult_t* asyncError) {
  *asyncError = ncclSuccess;
  return ncclSuccess;
}

ncclResult_t ncclGroupStart() {
  group.emplace();
  return ncclSuccess;
}

ncclResult_t ncclSend(const void* sendbuff, size_t count, ncclDataType_t datatype, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
  const std::span bytes(static_cast<uint8_t*>(const_cast<void*>(sendbuff)), count);
  return note(&Group::sent, datatype, {bytes, peer, comm, stream});
}

ncclResult_t ncclRecv(void* recvbuff, size_t count, ncclDataType_t datatype, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
  const std::span bytes(static_cast<uint8_t*>(recvbuff), count);
  return note(&Group::received, datatype, {bytes, peer, comm, stream});
}

ncclResult_t ncclGroupEnd() {
  const auto [sent, received] = *std::exchange(group, std::nullopt);
  if (!sent || !received) {
    return ncclInvalidUsage;
  }
  const auto [size, rank, device] = *sent->communicator;
  const int distance = (sent->peer - rank + size) % size;
  if ((received->peer + distance) % size != rank) {
    return ncclInvalidUsage;
  }
  simulator::enqueue(sent->stream, [from = sent->bytes, to = received->bytes, distance] {
    const Using on_cpu(Context::current().device("cpu"));
    const Tensor moved = ops::exchange(Tensor::from(from, {std::ssize(from)}), "world", distance);
    std::ranges::copy(moved.values<const uint8_t>(), to.begin());
  });
  return ncclSuccess;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
