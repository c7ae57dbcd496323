#!/usr/bin/env bash
# HiveOS sources this at each start, to turn the flight sheet into a config. It must not exit.
# shellcheck disable=SC2154  # HiveOS and h-manifest.conf set the CUSTOM_ variables.

dagmine_write_config() {
  local urls url flags=()
  read -r -d '' -a urls <<<"$CUSTOM_URL" || true
  for url in "${urls[@]}"; do flags+=(--url "$url"); done
  [[ -z $CUSTOM_TEMPLATE ]] || flags+=(--user "$CUSTOM_TEMPLATE")
  [[ -z $CUSTOM_PASS ]] || flags+=(--pass "$CUSTOM_PASS")
  [[ -z $CUSTOM_ALGO ]] || flags+=(--algo "$CUSTOM_ALGO")

  # After a mistake the rig must not go on mining for the last flight sheet's wallet.
  rm -f "$CUSTOM_CONFIG_FILENAME"
  # xargs splits the extra flags at spaces, heeds quotes, and evaluates nothing.
  local extra
  extra=$(xargs -r printf '%s\n' <<<"$CUSTOM_USER_CONFIG") || return
  [[ -z $extra ]] || mapfile -t -O "${#flags[@]}" flags <<<"$extra"
  "$(dirname "${BASH_SOURCE[0]}")/bin/dagmine" check-config "${flags[@]}" --write "$CUSTOM_CONFIG_FILENAME"
}

# h-run.sh shows the error, as that is where people look.
dagmine_write_config 2>"$CUSTOM_CONFIG_FILENAME.error"
