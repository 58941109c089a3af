# Reads the CSV of systems.yaml or scaling.yaml, and prints one figure as a Markdown table with a mean for each preset.

function metric(system_name, name, units) { return value[preset, workload, system_name, units ? units : 2, name] }
function speedup(system_name, name, units) { return metric("host", name) / metric(system_name, name, units) }
function add(title, format, number) { titles[++cells] = title; formats[cells] = format; numbers[cells] = number }
function times(title, number) { add(title, "%.2f", number) }
function share(title, number) { add(title, "%.1f%%", 100 * number) }

function traffic(  total) {
  total = metric("nmr", "host_read_bytes") + metric("nmr", "host_written_bytes")
  total += metric("nmr", "unit_read_bytes") + metric("nmr", "unit_written_bytes")
  share("Memory to host", metric("nmr", "host_read_bytes") / total)
  share("Host to memory", metric("nmr", "host_written_bytes") / total)
  share("Memory to units", metric("nmr", "unit_read_bytes") / total)
  share("Units to memory", metric("nmr", "unit_written_bytes") / total)
}

function energy(  moving, cores) {
  moving = metric("host", "energy_nj") - metric("host", "host_core_energy_nj") - metric("host", "cache_energy_nj")
  cores = metric("nmr", "host_core_energy_nj") + metric("nmr", "unit_energy_nj")
  share("Energy, `nmr` of `host`", 1 / speedup("nmr", "energy_nj"))
  share("Memory and links, in `host`", moving / metric("host", "energy_nj"))
  share("Cores, in `nmr`", cores / metric("nmr", "energy_nj"))
  share("Energy-delay, `nmr` of `ndc`", metric("nmr", "energy_delay_product_nj_ns") / metric("ndc", "energy_delay_product_nj_ns"))
}

function stalls(  host, units) {
  host = 2 * metric("host", "cycles")
  units = 2 * metric("nmr", "cycles")
  times("Instructions, `nmr` over `host`", 1 / speedup("nmr", "instructions"))
  share("Host: L2", metric("host", "host_cache_stall_cycles") / host)
  share("memory", metric("host", "host_memory_stall_cycles") / host)
  share("branches", metric("host", "host_branch_stall_cycles") / host)
  share("Units: busy", metric("nmr", "unit_busy_cycles") / units)
  share("DMA", metric("nmr", "unit_dma_stall_cycles") / units)
  share("atomics", metric("nmr", "unit_atomic_stall_cycles") / units)
}

function scaling(  units) {
  for (units = 2; units <= 16; units *= 2) times(units " units", speedup("nmr", "time_ns", units))
  for (units = 4; units <= 16; units *= 2) {
    share("Loss at " units, 1 - speedup("nmr", "time_ns", units) / speedup("nmr", "time_ns") * 2 / units)
  }
  share("Balance at 16", metric("nmr", "unit_balance", 16))
}

function compute() {
  cells = 0
  if (figure == "traffic") traffic()
  if (figure == "energy") energy()
  if (figure == "stalls") stalls()
  if (figure == "scaling") scaling()
  if (figure == "phases") {
    times("Map", speedup("nmr", "map_ns"))
    times("Reduce", speedup("nmr", "reduce_ns"))
  }
  if (figure == "systems") {
    add("`host`, ms", "%.0f", metric("host", "time_ns") / 1e6)
    times("`ndc`", speedup("ndc", "time_ns"))
    times("`nmr_no_atomics`", speedup("nmr_no_atomics", "time_ns"))
    times("`nmr`", speedup("nmr", "time_ns"))
  }
}

function print_row(label,  i) {
  if (!printed++) {
    printf "| Preset | Workload |"
    for (i = 1; i <= cells; ++i) printf " %s |", titles[i]
    printf "\n|---|---|"
    for (i = 1; i <= cells; ++i) printf "---|"
    print ""
  }
  printf "| `%s` | %s |", preset, label
  for (i = 1; i <= cells; ++i) printf " " formats[i] " |", numbers[i]
  print ""
}

NR == 1 {
  for (i = 1; i <= NF; ++i) column[$i] = i
  next
}

{
  preset = $column["ndp.preset"]
  workload = $column["ndp.mapreduce.workload"]
  if (!seen[preset]++) presets[++preset_count] = preset
  if (!seen[workload]++) workloads[++workload_count] = workload
  units = "ndp.units" in column ? $column["ndp.units"] : 2
  for (name in column) value[preset, workload, $column["ndp.system"], units, name] = $column[name]
}

END {
  for (p = 1; p <= preset_count; ++p) {
    preset = presets[p]
    split("", sums)
    for (w = 1; w <= workload_count; ++w) {
      workload = workloads[w]
      compute()
      print_row("`" workload "`")
      for (i = 1; i <= cells; ++i) sums[i] += numbers[i]
    }
    for (i = 1; i <= cells; ++i) numbers[i] = sums[i] / workload_count
    print_row("Mean")
  }
}
