# GFLOPS against length on the machines that match a Cell and a Tesla C2050.
name: esca-floating-point-rates
esca:
  fft: {write_spectrum: false}
sweep:
  matrix:
    esca.preset: [cell_match_16, gpu_match_256]
    esca.fft.precision: [single, double]
    esca.fft.points: {from: 1024, to: 4194304, times: 2}
