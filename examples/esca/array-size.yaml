# Time against length on 4x4, 8x8 and 16x16 PEs. Nothing changes but the array.
name: esca-array-size
esca:
  preset: gpu_match_256
  fft: {precision: double}
sweep:
  matrix:
    esca.pes: [16, 64, 256]
    esca.fft.points: {from: 64, to: 16384, times: 4}
