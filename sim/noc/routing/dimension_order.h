#pragma once

#include "sim/noc/routing.h"

namespace simyard::sim::noc {

enum class Order { kXFirst, kYFirst };

// The next port on a mesh, from a table so that nothing branches.
template <Order kOrder>
Port DimensionOrderPort(Place at, Place to) {
  // Indexed by the sign of the way left in y, then in x.
  static constexpr Port kXFirst[] = {kWest, kNorth, kEast, kWest, kLocal, kEast, kWest, kSouth, kEast};
  static constexpr Port kYFirst[] = {kNorth, kNorth, kNorth, kWest, kLocal, kEast, kSouth, kSouth, kSouth};
  const int way = 3 * ((to.y > at.y) + (to.y >= at.y)) + (to.x > at.x) + (to.x >= at.x);
  return (kOrder == Order::kXFirst ? kXFirst : kYFirst)[way];
}

// Finishes one dimension of a mesh before the other, on any VC of the packet's class.
template <Order kOrder>
struct DimensionOrder {
  Route operator()(const Fabric& fabric, const Channel& in, const Packet& packet) const {
    return {DimensionOrderPort<kOrder>(in.place, packet.destination), fabric.config().classes[packet.traffic_class]};
  }
};

}  // namespace simyard::sim::noc
