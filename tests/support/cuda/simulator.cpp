#include "tests/support/cuda/simulator.hpp"

#include <cuda.h>
#include <elf.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name):
// CUDA chooses the names
struct CUstream_st {
  int device;
  std::deque<std::function<void()>> work{};
  size_t done = 0;

  size_t end() const { return done + work.size(); }
  void run_until(size_t place) {
    while (done < place) {
      const std::function<void()> next = std::move(work.front());
      work.pop_front();
      ++done;
      next();
    }
  }
};

struct CUctx_st {
  int device;
};

struct CUevent_st {
  int device;
  cudaStream_t handle = nullptr;
  CUstream_st* stream = nullptr;
  size_t place = 0;
};

struct CUlib_st {
  std::vector<size_t> parameter_bytes;
};

namespace opdock::test::simulator {
namespace {

constexpr int kPinned = -1;

struct Block {
  int device;
  size_t bytes;
};

struct Machine {
  std::recursive_mutex mutex;
  std::deque<CUstream_st> streams{{0}, {1}};  // The devices' default streams come first.
  std::array<CUctx_st, kDevices> contexts{{{0}, {1}}};
  std::map<const std::byte*, Block> blocks;
  std::set<const void*> libraries;
  size_t limit = kDeviceBytes;
  History history;
};

Machine& machine = *new Machine;  // Plugins call it while the process exits.
thread_local CUcontext bound = nullptr;

/// A call that needs a context gives device 0's to a thread that has none.
int current() {
  bound = bound != nullptr ? bound : machine.contexts.data();
  return bound->device;
}

CUresult get_context(CUcontext* context) {
  *context = bound;
  return CUDA_SUCCESS;
}

CUresult set_context(CUcontext context) {
  bound = context;
  return CUDA_SUCCESS;
}

CUresult get_device(CUdevice* device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult retain_context(CUcontext* context, CUdevice device) {
  *context = &machine.contexts.at(device);
  return CUDA_SUCCESS;
}

auto lock() { return std::unique_lock(machine.mutex); }

CUstream_st& stream_for(cudaStream_t handle) {
  return handle == nullptr ? machine.streams[current()] : *handle;
}

bool lies_within(int device, const void* address, size_t bytes) {
  const auto* start = static_cast<const std::byte*>(address);
  const auto after = machine.blocks.upper_bound(start);
  if (after == machine.blocks.begin()) {
    return false;
  }
  const auto& [first, block] = *std::prev(after);
  return block.device == device && start + bytes <= first + block.bytes;
}

cudaError_t allocate(int device, void** address, size_t bytes) {
  constexpr size_t kAlignment = 256;
  *address = std::aligned_alloc(kAlignment, (bytes + kAlignment - 1) / kAlignment * kAlignment);
  std::memset(*address, 0, bytes);
  machine.blocks[static_cast<std::byte*>(*address)] = {device, bytes};
  return cudaSuccess;
}

cudaError_t release(int device, void* address) {
  if (!lies_within(device, address, 0)) {
    return cudaErrorInvalidValue;
  }
  machine.blocks.erase(static_cast<std::byte*>(address));
  std::free(address);
  return cudaSuccess;
}

template <class T>
T read(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

/// The size of each parameter of a cubin's one kernel, from the records in its .nv.info section.
std::vector<size_t> parameter_bytes(const char* cubin) {
  constexpr char kSizedRecord = 0x04;
  constexpr char kParameterRecord = 0x17;
  const auto header = read<Elf64_Ehdr>(cubin);
  const auto section = [&](int index) {
    return read<Elf64_Shdr>(cubin + header.e_shoff + (index * header.e_shentsize));
  };
  std::vector<size_t> sizes;
  for (int index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr info = section(index);
    if (std::string_view(cubin + section(header.e_shstrndx).sh_offset + info.sh_name) !=
        ".nv.info.entry") {
      continue;
    }
    for (const char* record = cubin + info.sh_offset;
         record < cubin + info.sh_offset + info.sh_size;
         record += 4 + (record[0] == kSizedRecord ? read<uint16_t>(record + 2) : 0)) {
      if (record[0] == kSizedRecord && record[1] == kParameterRecord) {
        const size_t position = read<uint16_t>(record + 8);
        sizes.resize(std::max(sizes.size(), position + 1));
        sizes[position] = read<uint32_t>(record + 12) >> 18;
      }
    }
  }
  return sizes;
}

cudaError_t note_launch(dim3 grid, dim3 block, cudaStream_t stream) {
  if (grid.x < 1 || grid.x > INT32_MAX || block.x < 1 || block.x > 1024) {
    return cudaErrorInvalidConfiguration;
  }
  machine.history.launches.push_back({current(), stream, grid.x});
  return stream_for(stream).device == current() ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

}  // namespace

History take_history() {
  const auto locked = lock();
  return std::exchange(machine.history, {});
}

int bound_device() { return bound != nullptr ? bound->device : -1; }

size_t used_bytes() {
  const auto locked = lock();
  size_t bytes = 0;
  for (const auto& [address, block] : machine.blocks) {
    bytes += block.device == current() ? block.bytes : 0;
  }
  return bytes;
}

void limit_bytes(size_t bytes) { machine.limit = bytes; }

bool is_allocated(const void* address, size_t bytes) {
  const auto locked = lock();
  return bound != nullptr && lies_within(bound->device, address, bytes);
}

void enqueue(cudaStream_t stream, std::function<void()> work) {
  const auto locked = lock();
  stream_for(stream).work.push_back(std::move(work));
}

#pragma GCC visibility push(default)
extern "C" {

cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaPeekAtLastError() { return cudaSuccess; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = kDevices;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = std::max(bound_device(), 0);
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  bound = &machine.contexts.at(device);
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** address, unsigned /*version*/,
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* /*result*/) {
  const std::map<std::string_view, void*> functions{
      {"cuCtxGetCurrent", reinterpret_cast<void*>(get_context)},
      {"cuCtxSetCurrent", reinterpret_cast<void*>(set_context)},
      {"cuDeviceGet", reinterpret_cast<void*>(get_device)},
      {"cuDevicePrimaryCtxRetain", reinterpret_cast<void*>(retain_context)}};
  *address = functions.contains(name) ? functions.at(name) : nullptr;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  static const std::map<cudaDeviceAttr, int> kAttributes{
      {cudaDevAttrComputeCapabilityMajor, 9},
      {cudaDevAttrComputeCapabilityMinor, 0},
      {cudaDevAttrMultiProcessorCount, 132},
      {cudaDevAttrMaxGridDimX, INT32_MAX},
      {cudaDevAttrMaxSharedMemoryPerBlock, 49152}};
  *value = kAttributes.contains(attribute) ? kAttributes.at(attribute) : 0;
  return kAttributes.contains(attribute) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = machine.limit - used_bytes();
  *total = kDeviceBytes;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** address, size_t bytes) {
  const auto locked = lock();
  if (used_bytes() + bytes > machine.limit) {
    return cudaErrorMemoryAllocation;
  }
  ++machine.history.allocations;
  return allocate(current(), address, bytes);
}

cudaError_t cudaFree(void* address) {
  const auto locked = lock();
  ++machine.history.frees;
  return release(current(), address);
}

cudaError_t cudaHostAlloc(void** address, size_t bytes, unsigned /*flags*/) {
  const auto locked = lock();
  return allocate(kPinned, address, bytes);
}

cudaError_t cudaFreeHost(void* address) {
  const auto locked = lock();
  current();
  return release(kPinned, address);
}

// The host's side must be pinned: a copy from pageable memory would not overlap other work.
cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  const auto locked = lock();
  if (!lies_within(kind == cudaMemcpyDeviceToHost ? kPinned : current(), target, bytes) ||
      !lies_within(kind == cudaMemcpyHostToDevice ? kPinned : current(), source, bytes)) {
    return cudaErrorInvalidValue;
  }
  enqueue(stream, [=] { std::memcpy(target, source, bytes); });
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* target, int value, size_t bytes, cudaStream_t stream) {
  if (!is_allocated(target, bytes)) {
    return cudaErrorInvalidValue;
  }
  enqueue(stream, [=] { std::memset(target, value, bytes); });
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const auto locked = lock();
  *stream = &machine.streams.emplace_back(CUstream_st{current()});
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const auto locked = lock();
  ++machine.history.synchronizations;
  stream_for(stream).run_until(stream_for(stream).end());
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaDeviceSynchronize() {
  const auto locked = lock();
  for (CUstream_st& stream : machine.streams) {
    stream.run_until(stream.device == current() ? stream.end() : 0);
  }
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  *event = new CUevent_st{current()};
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  current();
  delete event;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  const auto locked = lock();
  *event = {event->device, stream, &stream_for(stream), stream_for(stream).end()};
  return event->device == event->stream->device ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  const auto locked = lock();
  if (event->stream != nullptr) {
    event->stream->run_until(event->place);
  }
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  const auto locked = lock();
  machine.history.waits.emplace_back(stream, event->handle);
  enqueue(stream, [recorded = *event] { recorded.stream->run_until(recorded.place); });
  return cudaSuccess;
}

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code,
                                cudaJitOption* /*jit_options*/, void** /*jit_values*/,
                                unsigned /*jit_count*/, cudaLibraryOption* /*options*/,
                                void** /*values*/, unsigned /*count*/) {
  const auto locked = lock();
  if (std::memcmp(code, ELFMAG, SELFMAG) != 0) {
    return cudaErrorInvalidKernelImage;
  }
  *library = new CUlib_st{parameter_bytes(static_cast<const char*>(code))};
  machine.libraries.insert(*library);
  return cudaSuccess;
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  const auto locked = lock();
  current();
  machine.libraries.erase(library);
  delete library;
  return cudaSuccess;
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  *kernel = reinterpret_cast<cudaKernel_t>(library);
  return std::string_view(name) == "entry" && !library->parameter_bytes.empty()
             ? cudaSuccess
             : cudaErrorSymbolNotFound;
}

// A generated kernel takes some handles, and then words that start with an offset into each.
cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t /*shared_bytes*/, cudaStream_t stream) {
  const auto locked = lock();
  if (!machine.libraries.contains(kernel)) {
    return note_launch(grid, block, stream);
  }
  const std::vector<size_t>& sizes = static_cast<const CUlib_st*>(kernel)->parameter_bytes;
  const size_t handles = sizes.size() - 1;
  const auto* offsets = static_cast<const int64_t*>(arguments[handles]);
  for (size_t index = 0; index < handles; ++index) {
    const auto* handle = *static_cast<const std::byte* const*>(arguments[index]);
    if (sizes[index] != sizeof(void*) || sizes.back() < handles * sizeof(int64_t) ||
        !lies_within(current(), handle + offsets[index], 0)) {
      return cudaErrorIllegalAddress;
    }
  }
  return note_launch(grid, block, stream);
}

// The rest is what CUB asks of the runtime.

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
  *attributes = {};
  attributes->ptxVersion = attributes->binaryVersion = 90;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks,
                                                                   const void* /*kernel*/,
                                                                   int /*threads*/,
                                                                   size_t /*shared_bytes*/,
                                                                   unsigned /*flags*/) {
  *blocks = 2;
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void*>(function));
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t /*kernel*/, dim3 grid, dim3 block, void** /*arguments*/,
                               size_t /*shared_bytes*/, cudaStream_t stream) {
  const auto locked = lock();
  return note_launch(grid, block, stream);
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace opdock::test::simulator
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
