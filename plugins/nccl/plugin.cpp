// The exchanges of CUDA tensors. The ranks find each other, and agree on each call, on the CPU.
#include <nccl.h>

#include <mutex>
#include <optional>

#include "plugins/collective/exchange.hpp"
#include "plugins/cuda/context.hpp"

namespace opdock::nccl {
namespace {

void check(ncclResult_t status, std::string_view called) {
  if (status != ncclSuccess) {
    fail(OD_FAILED, called, ": ", ncclGetErrorString(status));
  }
}

collective::Place place_in_world(Context cpu) {
  const Using on_cpu(cpu);
  const std::vector<int64_t> place = Op("group_place")("world").to_vector<int64_t>();
  return {static_cast<int>(place[0]), static_cast<int>(place[1])};
}

void agree(Context cpu, const std::string& claim) {
  const Using on_cpu(cpu);
  Op("group_agree")("world", claim);
}

/// Rank 0's, on every rank.
ncclUniqueId shared_id(Context cpu, collective::Place place) {
  const Using on_cpu(cpu);
  ncclUniqueId id{};
  if (place.rank == 0) {
    check(ncclGetUniqueId(&id), "ncclGetUniqueId");
  }
  const std::span bytes(reinterpret_cast<uint8_t*>(&id), sizeof(id));
  Tensor known = Tensor::from(bytes, {std::ssize(bytes)});
  // The ranks below `distance` have it, and pass it to as many more.
  for (int64_t distance = 1; distance < place.size; distance *= 2) {
    const Tensor received = Op("exchange")(known, "world", distance);
    known = place.rank < distance ? known : received;
  }
  std::ranges::copy(known.values<const uint8_t>(), bytes.begin());
  return id;
}

/// This rank's end of the world, on one device, which must be current.
class Communicator {
 public:
  Communicator(Context cpu, int device) : device_(device), place_(place_in_world(cpu)) {
    cudaStream_t stream = nullptr;
    cuda::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking),
                "cudaStreamCreateWithFlags");
    stream_ = {stream, {device}};
    cudaEvent_t event = nullptr;
    cuda::check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming),
                "cudaEventCreateWithFlags");
    event_ = {event, {device}};
    ncclComm_t handle = nullptr;
    check(ncclCommInitRank(&handle, place_.size, shared_id(cpu, place_), place_.rank),
          "ncclCommInitRank");
    handle_ = {handle, {device}};
  }

  int device() const { return device_; }

  /// The transfer has a stream of its own, so what `meanwhile` gives to `work` runs beside it.
  void exchange(const collective::Transfer& transfer, cudaStream_t work,
                const std::function<void()>& meanwhile) const {
    // A failure of the network comes after its call has returned, so the next call reports it.
    ncclResult_t earlier = ncclSuccess;
    check(ncclCommGetAsyncError(handle_.get(), &earlier), "ncclCommGetAsyncError");
    check(earlier, "an earlier exchange");
    order_after(stream_.get(), work);
    enqueue(transfer);
    collective::run_then_finish(meanwhile, [&] { order_after(work, stream_.get()); });
  }

 private:
  /// Outside a group, the send would hold the stream until a peer's receive, and no rank gets
  /// there.
  void enqueue(const collective::Transfer& transfer) const {
    check(ncclGroupStart(), "ncclGroupStart");
    const ncclResult_t sending =
        ncclSend(cuda::address_of(transfer.sent), transfer.bytes(), ncclUint8,
                 place_.ahead(transfer.distance), handle_.get(), stream_.get());
    const ncclResult_t receiving =
        ncclRecv(cuda::address_of(transfer.received), transfer.bytes(), ncclUint8,
                 place_.behind(transfer.distance), handle_.get(), stream_.get());
    const ncclResult_t ending = ncclGroupEnd();
    check(sending, "ncclSend");
    check(receiving, "ncclRecv");
    check(ending, "ncclGroupEnd");
  }

  /// A wait is for the event's latest record at the time, so one event serves every wait.
  void order_after(cudaStream_t later, cudaStream_t earlier) const {
    cuda::check(cudaEventRecord(event_.get(), earlier), "cudaEventRecord");
    cuda::check(cudaStreamWaitEvent(later, event_.get(), cudaEventWaitDefault),
                "cudaStreamWaitEvent");
  }

  int device_;
  collective::Place place_;
  cuda::Owner<cudaStream_t, cudaStreamDestroy> stream_;
  cuda::Owner<cudaEvent_t, cudaEventDestroy> event_;
  cuda::Owner<ncclComm_t, ncclCommDestroy> handle_;
};

struct Instance {
  std::mutex mutex;  // NCCL lets one thread at a time use a communicator.
  std::optional<Communicator> communicator;
};

void transport(Call& call, const collective::Transfer& transfer,
               const std::function<void()>& meanwhile) {
  const Context cpu = Context(call.raw().context).device("cpu");
  agree(cpu, transfer.claim());
  const int device = cuda::device_of(call);
  const cuda::UsingDevice current(device);
  auto& [mutex, communicator] = call.instance<Instance>();
  const std::scoped_lock lock(mutex);
  if (!communicator) {
    communicator.emplace(cpu, device);
  }
  require(communicator->device() == device,
          "a rank has one GPU: this one's is cuda:", communicator->device(),
          ", and the call is on cuda:", device);
  communicator->exchange(transfer, cuda::stream_of(call), meanwhile);
}

}  // namespace
}  // namespace opdock::nccl

OPDOCK_PLUGIN(kernels) {
  using namespace opdock::collective;
  opdock::cuda::count_devices();  // Without a GPU, the plugin is skipped with the reason.
  kernels.emplace_instance<opdock::nccl::Instance>();
  kernels.add("exchange", exchange<opdock::nccl::transport>);
  kernels.add("exchange_beside_matmul", exchange_beside_matmul<opdock::nccl::transport>);
}
