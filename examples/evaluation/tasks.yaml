# Run it with: harness eval examples/evaluation/tasks.yaml
candidates:
  - provider: claude-code
    model: claude-sonnet-4-5
  - provider: codex

defaults:
  limits: { timeoutMs: 300000, maxSteps: 30 }

tasks:
  - name: mend a sum
    environment:
      setup:
        - echo 'echo $(($1 - $2))' > sum.sh
    prompt: sum.sh should print the sum of its two arguments. Fix it.
    check: test "$(sh sum.sh 2 3)" = 5

  - name: write a greeting
    prompt: Write greet.sh, so that `sh greet.sh Ada` prints "Hello, Ada!".
    check:
      command: test "$(sh greet.sh Grace)" = 'Hello, Grace!'
      maxAttempts: 2
