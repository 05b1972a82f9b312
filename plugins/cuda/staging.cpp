#include "plugins/cuda/staging.hpp"

#include <array>
#include <cstring>
#include <deque>

namespace opdock::cuda {
namespace {

constexpr size_t kPieceBytes = size_t{1} << 20;
constexpr size_t kPieces = 8;

}  // namespace

/// A pinned buffer, and the event that follows its last use by the device.
class Staging::Piece {
 public:
  explicit Piece(int device) : memory_(nullptr, {device}), event_(nullptr, {device}) {
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, kPieceBytes, cudaHostAllocDefault), "cudaHostAlloc");
    memory_.reset(memory);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "cudaEventCreateWithFlags");
    event_.reset(event);
  }

  /// Waits until the device has done with it.
  void* claim() const {
    check(cudaEventSynchronize(event_.get()), "cudaEventSynchronize");
    return memory_.get();
  }

  void start_copy(void* target, const void* source, size_t bytes, cudaMemcpyKind kind,
                  cudaStream_t stream) const {
    check(cudaMemcpyAsync(target, source, bytes, kind, stream), "cudaMemcpyAsync");
    check(cudaEventRecord(event_.get(), stream), "cudaEventRecord");
  }

 private:
  static void wait_and_destroy(cudaEvent_t event) {
    cudaEventSynchronize(event);
    cudaEventDestroy(event);
  }

  Owner<void*, cudaFreeHost> memory_;
  Owner<cudaEvent_t, wait_and_destroy> event_;
};

class Staging::Ring {
 public:
  explicit Ring(int device) {
    while (pieces_.size() < kPieces) {
      pieces_.emplace_back(device);
    }
  }

  const Piece& next() { return pieces_[turn_++ % kPieces]; }

 private:
  std::deque<Piece> pieces_;
  size_t turn_ = 0;
};

class Staging::Loan {
 public:
  explicit Loan(Staging& staging) : staging_(staging) {
    const std::scoped_lock lock(staging.mutex_);
    if (staging.idle_.empty()) {
      ring_ = std::make_unique<Ring>(staging.device_);
    } else {
      ring_ = std::move(staging.idle_.back());
      staging.idle_.pop_back();
    }
  }
  ~Loan() {
    const std::scoped_lock lock(staging_.mutex_);
    staging_.idle_.push_back(std::move(ring_));
  }

  Ring* operator->() const { return ring_.get(); }

 private:
  Staging& staging_;
  std::unique_ptr<Ring> ring_;
};

Staging::Staging(int device) : device_(device) {}
Staging::~Staging() = default;

void Staging::to_device(void* target, const void* source, size_t bytes, cudaStream_t stream) {
  const Loan ring(*this);
  for (size_t done = 0; done < bytes; done += kPieceBytes) {
    const size_t size = std::min(kPieceBytes, bytes - done);
    const Piece& piece = ring->next();
    void* pinned = std::memcpy(piece.claim(), static_cast<const std::byte*>(source) + done, size);
    piece.start_copy(static_cast<std::byte*>(target) + done, pinned, size, cudaMemcpyHostToDevice,
                     stream);
  }
}

void Staging::to_host(void* target, const void* source, size_t bytes, cudaStream_t stream) {
  const Loan ring(*this);
  const auto size_at = [&](size_t start) { return std::min(kPieceBytes, bytes - start); };
  std::array<const Piece*, kPieces> under_way{};
  for (size_t asked = 0, done = 0; done < bytes; done += kPieceBytes) {
    for (; asked < bytes && asked < done + (kPieces * kPieceBytes); asked += kPieceBytes) {
      const Piece* piece = under_way[asked / kPieceBytes % kPieces] = &ring->next();
      piece->start_copy(piece->claim(), static_cast<const std::byte*>(source) + asked,
                        size_at(asked), cudaMemcpyDeviceToHost, stream);
    }
    std::memcpy(static_cast<std::byte*>(target) + done,
                under_way[done / kPieceBytes % kPieces]->claim(), size_at(done));
  }
}

}  // namespace opdock::cuda
