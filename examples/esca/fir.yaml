# Your own assembly with your own data: a low-pass filter on a square wave. Run it with --out DIR to get y.csv.
name: esca-fir
esca:
  program:
    source: fir.s
    symbols: [{name: SAMPLES, value: 256}]
    inputs:
      - {file: fir-taps.csv, at: h}
      - {file: fir-signal.csv, at: x}
    outputs: [{name: y}]
sweep:
  matrix:
    esca.pes: [16, 64]
