# How much of the cliff a wider bus takes away. Local memory holds 8K points.
name: esca-bus-width
esca:
  preset: prototype_16
  fft: {precision: double, write_spectrum: false}
sweep:
  matrix:
    esca.shared_memory.bus_bits: [64, 256, 1024]
    esca.fft.points: {from: 2048, to: 524288, times: 2}
