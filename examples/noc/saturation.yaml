# The load at which each routing saturates, under friendly and adverse patterns.
name: saturation
noc:
  traffic: {find_saturation: true}
sweep:
  matrix:
    noc.traffic.pattern: [uniform, transpose, tornado]
    noc.router.routing: [xy, odd_even]
