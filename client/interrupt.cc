#include "client/interrupt.h"

#include <unistd.h>

#include <chrono>
#include <csignal>
#include <latch>
#include <thread>

namespace simyard::client {

std::stop_source StopOnSignal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Under nohup a hang-up is ignored, and must stay so.
  if (struct sigaction hang_up{}; sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
    sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  std::stop_source source;
  std::thread([signals, source]() mutable {
    int signal = 0;
    sigwait(&signals, &signal);
    source.request_stop();
    // `timeout` and `bazel run` deliver one Ctrl-C twice.
    const auto deaf_until = std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
    do {
      sigwait(&signals, &signal);
    } while (signal != SIGINT || std::chrono::steady_clock::now() < deaf_until);
    _exit(kInterruptedExit);
  }).detach();
  return source;
}

void AwaitStop(const std::stop_token& stop) {
  std::latch stopped(1);
  const std::stop_callback on_stop(stop, [&] { stopped.count_down(); });
  stopped.wait();
}

}  // namespace simyard::client
