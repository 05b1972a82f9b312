#include "plugins/mpi/world.hpp"

#include <unistd.h>

#include <chrono>
#include <future>
#include <thread>

namespace opdock::mpi {
namespace {

constexpr size_t kClaimBytes = 256;
constexpr std::string_view kFarewell = "nothing, since it is exiting";
/// MPI counts in int.
constexpr size_t kMostMessageBytes = size_t{1} << 30;
/// Below this, a transfer takes less time than starting a thread for it.
constexpr size_t kLeastBytesForThread = 128 << 10;

void check(int status, std::string_view called) {
  if (status != MPI_SUCCESS) {
    std::array<char, MPI_MAX_ERROR_STRING> message{};
    int length = 0;
    MPI_Error_string(status, message.data(), &length);
    fail(OD_FAILED, called, ": ", std::string_view(message.data(), length));
  }
}

/// MPI_Waitall spins, on a processor that a product or a slower rank could use.
void wait_for(std::span<MPI_Request> requests) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  for (int is_done = 0;;) {
    check(MPI_Testall(static_cast<int>(requests.size()), requests.data(), &is_done,
                      MPI_STATUSES_IGNORE),
          "MPI_Testall");
    if (is_done != 0) {
      return;
    }
    if (std::chrono::steady_clock::now() - start < 20ms) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(20us);
    }
  }
}

void start_mpi() {
  int level = 0;
  check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level), "MPI_Init_thread");
  // A rank that fails does not finalise, which tells the launcher to end the others.
  static const pid_t kRank = getpid();
  const auto finalize = [](int status, void* /*user*/) {
    int is_finalized = 0;
    MPI_Finalized(&is_finalized);
    if (status == 0 && is_finalized == 0 && getpid() == kRank) {
      MPI_Finalize();
    }
  };
  on_exit(finalize, nullptr);
}

}  // namespace

World& World::get() {
  // It is never destroyed, since it is needed while the process exits.
  static auto* const kWorld = new World;
  int is_finalized = 0;
  check(MPI_Finalized(&is_finalized), "MPI_Finalized");
  require(is_finalized == 0, "the program has finalised MPI");
  return *kWorld;
}

World::World() {
  int is_started = 0;
  check(MPI_Initialized(&is_started), "MPI_Initialized");
  if (is_started == 0) {
    start_mpi();
  }
  int level = 0;
  check(MPI_Query_thread(&level), "MPI_Query_thread");
  allows_threads_ = level >= MPI_THREAD_SERIALIZED;
  check(MPI_Comm_dup(MPI_COMM_WORLD, &communicator_), "MPI_Comm_dup");
  check(MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
  check(MPI_Comm_rank(communicator_, &place_.rank), "MPI_Comm_rank");
  check(MPI_Comm_size(communicator_, &place_.size), "MPI_Comm_size");

  // MPI_Finalize first deletes the attributes of MPI_COMM_SELF, whoever calls it.
  const auto at_finalize = [](MPI_Comm /*self*/, int /*key*/, void* world, void* /*extra*/) {
    api().error_release(guarded([&] { static_cast<World*>(world)->leave(); }));
    return MPI_SUCCESS;
  };
  int key = 0;
  check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, at_finalize, &key, nullptr),
        "MPI_Comm_create_keyval");
  check(MPI_Comm_set_attr(MPI_COMM_SELF, key, this), "MPI_Comm_set_attr");
}

void World::agree(std::string_view claim) {
  const std::vector<std::string> claims = gather_claims(claim);
  const auto other = std::ranges::find_if(claims, [&](auto& each) { return each != claims[0]; });
  if (other != claims.end()) {
    fail(OD_INVALID_ARGUMENT, "the ranks disagree: rank 0 has ", claims[0], ", and rank ",
         other - claims.begin(), " has ", *other);
  }
}

/// A long claim is cut, and ends in a hash of the whole.
std::vector<std::string> World::gather_claims(std::string_view claim) {
  std::string own(claim);
  if (claim.size() >= kClaimBytes) {
    own = text(claim.substr(0, kClaimBytes - 32), "... #", std::hash<std::string_view>()(claim));
  }
  own.resize(kClaimBytes);
  std::vector<char> all(place_.size * kClaimBytes);
  const std::scoped_lock lock(mutex_);
  std::array<MPI_Request, 1> request{};
  check(MPI_Iallgather(own.data(), kClaimBytes, MPI_BYTE, all.data(), kClaimBytes, MPI_BYTE,
                       communicator_, request.data()),
        "MPI_Iallgather");
  wait_for(request);
  std::vector<std::string> claims;
  for (size_t start = 0; start < all.size(); start += kClaimBytes) {
    claims.emplace_back(&all[start]);
  }
  return claims;
}

/// Answers each call that the other ranks still make, so that it fails there and does not hang.
void World::leave() {
  while (std::ranges::count(gather_claims(kFarewell), kFarewell) < place_.size) {
  }
}

void World::send_and_receive(const collective::Transfer& transfer) {
  agree(transfer.claim());
  const std::scoped_lock lock(mutex_);
  std::vector<MPI_Request> requests;
  for (size_t start = 0; start < transfer.bytes(); start += kMostMessageBytes) {
    const auto count = static_cast<int>(std::min(transfer.bytes() - start, kMostMessageBytes));
    check(MPI_Irecv(transfer.received.data<std::byte>() + start, count, MPI_BYTE,
                    place_.behind(transfer.distance), 0, communicator_, &requests.emplace_back()),
          "MPI_Irecv");
    check(MPI_Isend(transfer.sent.data<std::byte>() + start, count, MPI_BYTE,
                    place_.ahead(transfer.distance), 0, communicator_, &requests.emplace_back()),
          "MPI_Isend");
  }
  wait_for(requests);
}

void World::exchange(const collective::Transfer& transfer, const std::function<void()>& meanwhile) {
  // MPI moves a long message only while some thread is in one of its functions.
  const bool needs_thread =
      meanwhile && allows_threads_ && transfer.bytes() >= kLeastBytesForThread;
  std::future<void> done = std::async(needs_thread ? std::launch::async : std::launch::deferred,
                                      [&] { send_and_receive(transfer); });
  collective::run_then_finish(meanwhile, [&] { done.get(); });
}

}  // namespace opdock::mpi
