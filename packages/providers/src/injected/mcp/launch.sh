# Runs an MCP server in its folder, and leaves a file when it exits. Arguments: that file, the folder, the command.
# A word that begins with "quoted:" was quoted for the shell, so that no harness fills in its variables.
exited=$1
cd "$2" || exit
shift 2
for word do
  shift
  case $word in quoted:*) eval "word=${word#quoted:}" ;; esac
  set -- "$@" "$word"
done
rm -f "$exited"
"$@"
status=$?
: > "$exited"
exit $status
