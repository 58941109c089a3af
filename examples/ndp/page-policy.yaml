# Open against closed page on a short trace, in one vault and in a whole cube.
name: page-policy
ndp:
  memory_trace: {file: short.trace}
sweep:
  matrix:
    ndp.preset: [dramsim3_vault, paper]
    ndp.vault.page_policy: [closed, open]
