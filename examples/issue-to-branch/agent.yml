# Copy this file to .github/workflows/. The README beside it lists the settings that it needs.
name: Agent
on:
  issues:
    types: [labeled]
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]
permissions: {}
defaults:
  run:
    shell: bash
env:
  PROVIDER: claude-code # or codex
  SETUP: npm ci
  CHECK: npm test
  BASE: ${{ github.event.repository.default_branch }}
  GH_REPO: ${{ github.repository }}
  NUMBER: ${{ github.event.issue.number || github.event.pull_request.number }}
  JOB: ${{ github.event_name == 'issues' && 'issue' || 'review' }}

jobs:
  # A job of its own, so that a stranger's comment gets no secret and cannot displace a job that waits.
  admit:
    if: >-
      github.event.label.name == 'agent' ||
      (startsWith(github.event.comment.body, '/agent') && (github.event.pull_request || github.event.issue.pull_request))
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      pull-requests: read
    outputs:
      branch: ${{ steps.admit.outputs.branch }}
    steps:
      - id: admit
        name: Check who asks, and find the branch
        env:
          GH_TOKEN: ${{ github.token }}
          SENDER: ${{ github.event.sender.login }}
        run: |
          # Neither a label nor author_association shows that somebody may write.
          permission=$(gh api "repos/$GH_REPO/collaborators/$SENDER/permission" | jq -r .permission)
          if [[ $permission != admin && $permission != write ]]; then
            echo "$SENDER may not write to this repository." >&2
            exit 1
          fi
          branch=agent/issue-$NUMBER
          if [[ $JOB == review ]]; then
            branch=$(gh api "repos/$GH_REPO/pulls/$NUMBER" |
              jq -r 'select(.state == "open" and .head.repo.id == .base.repo.id) | .head.ref')
          fi
          if [[ ! $branch =~ ^agent/issue-[0-9]+$ ]]; then
            echo "This is not an open pull request of the agent." >&2
            exit 1
          fi
          echo "branch=$branch" >> "$GITHUB_OUTPUT"

  work:
    needs: admit
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    concurrency: ${{ needs.admit.outputs.branch }}
    permissions:
      contents: write
      pull-requests: write
    env:
      BRANCH: ${{ needs.admit.outputs.branch }}
    steps:
      # This is the runtime. Your own repository is cloned by the server, which keeps the token from the agent.
      - uses: actions/checkout@v4
        with:
          repository: OWNER/harness-runtime
          ref: COMMIT
          path: runtime
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install
        working-directory: runtime
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq -y bubblewrap ripgrep
          # Ubuntu withholds user namespaces by default, which the sandbox needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          npx -y "$(jq -r .packageManager package.json)" install --frozen-lockfile
          node packages/cli/src/main.ts install "$PROVIDER"

      - name: Start the server
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          cat > harness.yaml <<END
          sandbox:
            mode: required
            readable: ["$RUNNER_TOOL_CACHE"]
          git:
            name: github-actions[bot]
            email: 41898282+github-actions[bot]@users.noreply.github.com
          END
          node runtime/packages/cli/src/main.ts serve --config harness.yaml --data-dir data --port 0 --json \
            > server.json 2> server.log &
          echo $! > server.pid
          until [[ -s server.json ]]; do
            kill -0 $!
            sleep 0.2
          done

      - name: Run the agent, and push
        env:
          GIT_TOKEN: ${{ github.token }}
        run: |
          HARNESS_URL=$(jq -r .url server.json)
          HARNESS_API_KEY=$(cat data/admin.key)
          export HARNESS_URL HARNESS_API_KEY
          # What people wrote goes from the event's file to standard input, so no shell reads it.
          jq -r 'if .comment then .comment | (.body | ltrimstr("/agent")), (select(.path) | "", .path, .diff_hunk)
            else .issue | .title, "", (.body // "") end' "$GITHUB_EVENT_PATH" |
            node runtime/examples/issue-to-branch/bot.ts "$JOB" "$GITHUB_SERVER_URL/$GH_REPO.git" "$BRANCH" > answer.md

      - name: Open the pull request, or answer on it
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          # GitHub takes a body of at most 65,536 characters.
          body() { jq -Rrs --arg first "$1" '$first, "", .[:60000]' answer.md; }
          if [[ $JOB == issue ]]; then
            title=$(jq -r .issue.title "$GITHUB_EVENT_PATH")
            body "Closes #$NUMBER" | gh pr create --base "$BASE" --head "$BRANCH" --title="$title" --body-file -
          else
            body "Pushed to $BRANCH." | gh pr comment "$NUMBER" --body-file -
          fi

      - name: Stop the server
        if: always() && hashFiles('server.pid') != ''
        run: |
          cat server.log
          kill "$(cat server.pid)"
