#pragma once

#include <string>

#include "proto/records.pb.h"

namespace simyard::client {

// A task's resolved spec as YAML, with hashes in place of input files. Takes any bytes, from any build.
std::string SpecAsYaml(const Task& task);

}  // namespace simyard::client
