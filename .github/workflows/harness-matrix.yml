name: Harness matrix
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  matrix:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # Ubuntu withholds user namespaces by default, which the sandbox needs.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: sudo apt-get update -qq && sudo apt-get install -qq -y bubblewrap ripgrep
      - run: npx -y "$(node -p 'require("./package.json").packageManager')" harness-matrix
      - run: git diff --exit-code docs
      - run: npx -y "$(node -p 'require("./package.json").packageManager')" harness-parity
      - run: npx -y "$(node -p 'require("./package.json").packageManager')" test:all optional-harnesses every-format
        env:
          TEST_EVERY_FORMAT: "1"
          TEST_HARNESSES: qwen,kimi,goose,cline,copilot,dsh,openclaw
