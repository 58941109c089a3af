#include "client/local_run.h"

#include <algorithm>
#include <thread>

#include "base/status.h"
#include "client/sweeps.h"
#include "worker/worker.h"

namespace simyard::client {

absl::StatusOr<Sweep> RunLocally(rpc::Connection& connection, const Sweep& sweep, int slots, std::stop_source stop) {
  if (sweep.has_finished()) return sweep;
  absl::Status worked;
  absl::StatusOr<Sweep> ended;
  {
    const worker::Options options{.slots = static_cast<int>(std::min<int64_t>(slots, sweep.pending())),
                                  .sweep = sweep.id()};
    const std::jthread worker([&](const std::stop_token& done) {
      worked = worker::RunWorker(connection, options, done);
      if (!worked.ok()) stop.request_stop();
    });
    ended = Follow(connection, sweep, stop.get_token());
  }
  if (ended.ok()) return ended;

  RETURN_IF_ERROR(worked);
  if (!absl::IsCancelled(ended.status())) return ended;
  ASSIGN_OR_RETURN(const Sweep cancelled, Cancel(connection, sweep.id()));
  return absl::CancelledError(absl::StrCat(
      "Stopped after ", cancelled.succeeded() + cancelled.failed(), " of ", cancelled.points(), " points. ",
      sweep.options().no_cache() ? "Without --no-cache, the" : "The", " same command goes on from there."));
}

}  // namespace simyard::client
