# The five workloads on the paper's four systems, with its host and with a modern one. `figure` makes tables of it.
name: systems
ndp:
  mapreduce:
    input: {generate: {size: 16MiB}}
sweep:
  matrix:
    ndp.preset: [paper, a15]
    ndp.mapreduce.workload: [word_count, inverted_index, adj_list, page_rank, sort]
    ndp.system: [host, ndc, nmr_no_atomics, nmr]
