#include "cluster/world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <new>

#include "cluster/signals.hpp"

#ifdef NIMSWEEP_HAVE_MPI
#include <mpi.h>
#endif

namespace nimsweep {
namespace {

/// 0 if the variable is not set.
long number_from(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

}  // namespace

World& world() {
  static World instance;
  return instance;
}

void World::join() {
  const long launched = std::max(number_from("OMPI_COMM_WORLD_SIZE"), number_from("PMI_SIZE"));
  const long tasks = number_from("SLURM_STEP_NUM_TASKS");
#ifdef NIMSWEEP_HAVE_MPI
  if (launched > 0 || std::getenv("PMIX_RANK") != nullptr) {
    hold_stop_signals(true);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    joined_ = true;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm node{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &ranks_on_node_);
    MPI_Comm_free(&node);
    agree([&] {
      if (provided >= MPI_THREAD_SERIALIZED) return;
      throw Refusal("this MPI library does not support threads; build nimsweep with another");
    });
  }
  constexpr const char* kRemedy = "use srun --mpi=pmix, or the MPI that nimsweep was built with";
#else
  constexpr const char* kRemedy = "this nimsweep was built without MPI, so rebuild it with MPI";
#endif
  // Unconnected copies would each solve everything, and fight over the output.
  if (const long copies = launched > 0 ? launched : tasks; size_ == 1 && copies > 1) {
    throw Refusal(
        fmt::format("{} tasks were launched, but MPI does not connect them; {}", copies, kRemedy));
  }
}

#ifdef NIMSWEEP_HAVE_MPI

int World::leave(ExitCode code) {
  if (!joined_) return static_cast<int>(code);
  if (code != ExitCode::done && !failure_shared_ && size_ > 1) {
    MPI_Abort(MPI_COMM_WORLD, static_cast<int>(code));
  }
  MPI_Finalize();
  joined_ = false;
  return rank_ == 0 ? static_cast<int>(code) : 0;
}

void World::share(const std::exception_ptr& error) {
  if (size_ == 1) {
    if (error) std::rethrow_exception(error);
    return;
  }
  constexpr int kNoError = 256;
  std::array<int, 2> worst{kNoError, rank_};  // The lowest exit code, and the first rank with it
  std::string message;
  try {
    if (error) std::rethrow_exception(error);
  } catch (const Error& known) {
    worst[0] = static_cast<int>(known.code());
    message = known.what();
  } catch (const std::exception& other) {
    worst[0] = static_cast<int>(ExitCode::failed);
    message =
        dynamic_cast<const std::bad_alloc*>(&other) != nullptr ? "out of memory" : other.what();
  }
  MPI_Allreduce(MPI_IN_PLACE, worst.data(), 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD);
  if (worst[0] == kNoError) return;
  broadcast(message, worst[1]);
  failure_shared_ = true;
  throw Error(static_cast<ExitCode>(worst[0]),
              worst[1] == 0 ? message : fmt::format("rank {}: {}", worst[1], message));
}

void World::sum(std::vector<std::uint64_t>& numbers) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_UINT64_T,
                MPI_SUM, MPI_COMM_WORLD);
}

void World::minimum(std::vector<std::uint64_t>& numbers) const {
  if (size_ == 1) return;
  MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_UINT64_T,
                MPI_MIN, MPI_COMM_WORLD);
}

void World::broadcast(std::string& text, int from) const {
  if (size_ == 1) return;
  int length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, from, MPI_COMM_WORLD);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, from, MPI_COMM_WORLD);
}

#else

// NOLINTBEGIN(readability-convert-member-functions-to-static)
int World::leave(ExitCode code) {
  return static_cast<int>(code);
}

void World::share(const std::exception_ptr& error) {
  if (error) std::rethrow_exception(error);
}

void World::sum(std::vector<std::uint64_t>& /*numbers*/) const {}

void World::minimum(std::vector<std::uint64_t>& /*numbers*/) const {}

void World::broadcast(std::string& /*text*/, int /*from*/) const {}
// NOLINTEND(readability-convert-member-functions-to-static)

#endif

}  // namespace nimsweep
