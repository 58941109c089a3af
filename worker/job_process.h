#pragma once

namespace simyard::worker {

// The argument with which a worker starts its own binary as a child, and the descriptor of the child's pipe.
inline constexpr char kJobProcessArgument[] = "job-process";
inline constexpr int kPipeDescriptor = 3;

// The child's whole life: runs the jobs that come down the pipe until it closes. Returns the exit status.
int RunJobProcess();

}  // namespace simyard::worker
