# A first look at Simyard. Each document is one experiment; `simyard describe` lists every key.

# Latency against load on an 8x8 mesh, under two patterns.
name: load-curve
noc:
  mesh: {width: 8, height: 8}
  router: {virtual_channels: 4, buffer_flits: 8}
  traffic: {packet_flits: 5}
sweep:
  matrix:
    noc.traffic.pattern: [uniform, bitcomp]
    noc.traffic.load: {from: 0.1, to: 0.4, step: 0.1}
---
# Tasks find one of 16 shared cores, while one quarter of the chip issues most of them.
name: task-policies
noc:
  mesh: {width: 16, height: 16}
  tasks:
    placement: {rule: grid}
    regions: [{weight: 4}]
    load: 0.4
sweep:
  matrix:
    noc.tasks.policy: [apf, apf_max, nearest, random, oracle]
---
# A 4096-point FFT on SIMD arrays of 16 and 256 PEs, in each precision.
name: fft
esca:
  fft: {points: 4096}
sweep:
  matrix:
    esca.preset: [cell_match_16, gpu_match_256]
    esca.fft.precision: [fixed16, single, double]
---
# MapReduce on the host, and on cores inside a 3D-stacked memory.
name: near-data
ndp:
  mapreduce:
    workload: word_count
    input: {generate: {size: 1MiB}}
sweep:
  matrix:
    ndp.system: [host, ndc, nmr]
