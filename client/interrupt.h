#pragma once

#include <stop_token>

namespace simyard::client {

inline constexpr int kInterruptedExit = 130;

// From now on, Ctrl-C, SIGTERM and SIGHUP request a stop on the returned source, and a second Ctrl-C ends the process.
// Must be called before any other thread starts.
std::stop_source StopOnSignal();

void AwaitStop(const std::stop_token& stop);

}  // namespace simyard::client
