# The prototype's 16-bit FFT on BP-Mesh, and with the same exchanges sent through a general 4x4 mesh.
name: esca-fixed-point-mesh
esca:
  preset: prototype_16
  fft: {precision: fixed16}
sweep:
  matrix:
    esca.fft.points: {from: 64, to: 16384, times: 4}
    esca.network.kind: [bp_mesh, mesh]
---
# The exchanges alone: a 16384-point FFT sends 512 words from each PE in each stage.
name: esca-exchanges
esca:
  preset: prototype_16
  pe: {registers: 64}
  program:
    source: exchanges.s
sweep:
  matrix:
    esca.network.kind: [bp_mesh, mesh]
