# Leaves the call in a file and waits for its verdict, which is empty or the reason for a denial. Status 2 denies.
refuse() { echo "$1" >&2; exit 2; }
call=$(mktemp "$CODEX_HOME/gate-calls/XXXXXXXXXXXX") && cat > "$call" && mv "$call" "$call.json" ||
  refuse 'The call could not be put to the policy.'
verdict="${0%/*}/${call##*/}"
until [ -e "$verdict" ]; do sleep 0.05; done
rm -f "$call.json"
[ -s "$verdict" ] && refuse "$(cat "$verdict")"
exit 0
