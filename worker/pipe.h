#pragma once

#include <string>

#include "base/file.h"
#include "google/protobuf/message_lite.h"

namespace simyard::worker {

// One end of a socket between a worker and its child, carrying whole messages.
class Pipe {
 public:
  enum class Received { kMessage, kNothingYet, kClosed };

  explicit Pipe(File socket) : socket_(std::move(socket)) {}

  // False if the other end is gone.
  bool Send(const google::protobuf::MessageLite& message);
  // Waits for as long as the socket's time-out allows.
  Received Receive(google::protobuf::MessageLite& message);

 private:
  File socket_;
  std::string outgoing_;
  std::string incoming_;
};

}  // namespace simyard::worker
