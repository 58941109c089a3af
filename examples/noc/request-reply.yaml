# A trace in which each reply waits for its request. Run it with --out DIR to get packets.csv.
name: request-reply
noc:
  mesh: {width: 4, height: 4}
  trace: {file: request-reply.csv}
