# shellcheck shell=bash
# What the shell tests share. Each runs from the top folder, and is given the build folder.
set -euo pipefail
shopt -s extglob

build=$(realpath "$1")
dagmine=$build/dagmine
scratch=$(mktemp -d -t dagmine-test.XXXXXX)
export CACHE_DIRECTORY=$scratch/cache

clean_up() {
  local job
  for job in $(jobs -pr); do kill "$job" 2>/dev/null || true; done
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

# A failure shows even from inside a command whose output goes to a file.
exec {report}>&2
fail() {
  echo "FAILED: $*" >&"$report"
  tail -n 20 "$scratch"/*.log 1>&"$report" 2>/dev/null || true
  exit 1
}

needs() {
  local tool
  for tool in "$@"; do
    command -v "$tool" >/dev/null || { echo "skipped: $tool is not installed" && exit 77; }
  done
}

# expect WHAT TEXT PATTERN, with a pattern as for file names.
expect() {
  # shellcheck disable=SC2053
  [[ $2 == $3 ]] || fail "$1: expected $3, got: $2"
}

# Repeats a command until it succeeds. A minute leaves room for a loaded machine.
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || fail "still not so after a minute: $*"
    sleep 0.05
  done
}

# Sets `pool` to the URL of a built-in pool for ethash-tiny.
start_pool() {
  "$dagmine" demo --serve -a ethash-tiny --epoch 0 --hashes-per-share 2000 \
    >"$scratch/pool.url" 2>"$scratch/pool.log" &
  eventually test -s "$scratch/pool.url"
  # shellcheck disable=SC2034
  read -r pool <"$scratch/pool.url"
}

# The HOST:PORT that a daemon with this log serves HTTP on.
api_address() {
  eventually grep -qs 'stats at http' "$1"
  grep -m 1 -oP 'stats at http://\K[0-9.:]+' "$1"
}
