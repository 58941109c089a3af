#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/spec/yaml.h"

namespace simyard::client {

// What Plan::Document calls each document's identity. `engines` has each one's engine.
std::vector<std::string> IdentitiesOf(std::span<const YamlNode::Pointer> documents,
                                      std::span<const std::string> engines);

}  // namespace simyard::client
