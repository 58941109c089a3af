# The system nmr with more and more units, beside the host alone. `figure scaling` makes a table of it.
name: scaling
ndp:
  mapreduce:
    input: {generate: {size: 16MiB}}
sweep:
  matrix:
    ndp.preset: [paper, a15]
    ndp.mapreduce.workload: [word_count, inverted_index, adj_list, page_rank, sort]
    ndp.system: [host, nmr]
    ndp.units: [2, 4, 8, 16]
  exclude:
    - {ndp.system: host, ndp.units: 4}
    - {ndp.system: host, ndp.units: 8}
    - {ndp.system: host, ndp.units: 16}
