#include "worker/pipe.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

namespace simyard::worker {

using Length = uint32_t;

bool Pipe::Send(const google::protobuf::MessageLite& message) {
  outgoing_.assign(sizeof(Length), 0);
  if (!message.AppendToString(&outgoing_)) return false;
  const Length length = outgoing_.size() - sizeof(Length);
  std::memcpy(outgoing_.data(), &length, sizeof(length));
  for (std::string_view left = outgoing_; !left.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(socket_.descriptor(), left.data(), left.size(), MSG_NOSIGNAL));
    if (sent < 0) return false;
    left.remove_prefix(sent);
  }
  return true;
}

Pipe::Received Pipe::Receive(google::protobuf::MessageLite& message) {
  while (true) {
    if (Length length = 0; incoming_.size() >= sizeof(length)) {
      std::memcpy(&length, incoming_.data(), sizeof(length));
      if (incoming_.size() - sizeof(length) >= length) {
        const bool parsed = message.ParseFromString(std::string_view(incoming_).substr(sizeof(length), length));
        incoming_.erase(0, sizeof(length) + length);
        return parsed ? Received::kMessage : Received::kClosed;
      }
    }
    std::array<char, 1 << 16> block;
    const ssize_t size = recv(socket_.descriptor(), block.data(), block.size(), 0);
    if (size <= 0) return size < 0 && (errno == EAGAIN || errno == EINTR) ? Received::kNothingYet : Received::kClosed;
    incoming_.append(block.data(), size);
  }
}

}  // namespace simyard::worker
