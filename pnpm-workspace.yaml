packages:
  - .
  - packages/*
  - examples
  - bench
allowBuilds:
  node: true
verifyDepsBeforeRun: install
updateNotifier: false
