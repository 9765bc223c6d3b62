packages:
  - .
  - packages/*
  - examples
allowBuilds:
  node: true
verifyDepsBeforeRun: install
updateNotifier: false
