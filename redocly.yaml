telemetry: off
apis:
  runtime:
    root: openapi/runtime.yaml
  deployment:
    root: openapi/deployment.yaml
  uhp:
    root: openapi/uhp.yaml
extends:
  - recommended-strict
rules:
  operation-description: error
  parameter-description: error
  # The contract has no public server: each deployment runs its own.
  no-server-example.com: off
