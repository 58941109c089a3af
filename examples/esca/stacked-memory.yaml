# The memory cliff on each machine's own bus, and on stacked DRAM.
name: esca-stacked-memory
esca:
  fft: {precision: double, write_spectrum: false}
sweep:
  matrix:
    esca.preset: [prototype_16, cell_match_16, gpu_match_256]
    esca.shared_memory.kind: [bus, stacked]
    esca.fft.points: {from: 4096, to: 2097152, times: 2}
---
# What limits the stacked memory: more ports widen the way in, and more banks spread a later pass's rows.
name: esca-stack-shape
esca:
  preset: gpu_match_256
  shared_memory: {kind: stacked}
  fft: {precision: double, write_spectrum: false}
sweep:
  matrix:
    esca.shared_memory.ports: [4, 16]
    esca.shared_memory.vault.banks: [8, 64]
    esca.fft.points: [131072, 262144]
