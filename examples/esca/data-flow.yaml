# A small FFT with everything that there is to look at. Run it with --out DIR.
name: esca-data-flow
esca:
  timeline: instructions
  fft: {points: 256, precision: single, write_stage_data: true, write_program: true}
