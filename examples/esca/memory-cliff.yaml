# What happens when the data outgrows local memory, on the prototype's narrow bus, with and without double buffering.
name: esca-memory-cliff
esca:
  preset: prototype_16
  fft: {precision: double, write_spectrum: false}
sweep:
  matrix:
    esca.fft.overlap: [true, false]
    esca.pe.local_memory: [16KiB, 128KiB]
    esca.fft.points: {from: 2048, to: 2097152, times: 2}
