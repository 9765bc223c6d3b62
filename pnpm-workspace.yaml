packages:
  - .
  - packages/*
  - examples
  - bench
allowBuilds:
  protobufjs: false
  node: true
verifyDepsBeforeRun: install
updateNotifier: false
