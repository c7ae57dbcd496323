#!/usr/bin/env bash
# shellcheck disable=SC2154  # h-manifest.conf sets the CUSTOM_ variables.
cd "$(dirname "${BASH_SOURCE[0]}")" || exit 1
# shellcheck disable=SC1091
source h-manifest.conf

mkdir -p "$(dirname "$CUSTOM_LOG_BASENAME")"
if [[ ! -f $CUSTOM_CONFIG_FILENAME ]]; then
  tee -a "$CUSTOM_LOG_BASENAME.log" <"$CUSTOM_CONFIG_FILENAME.error" >&2
  exit 2
fi
exec bin/dagmine run --config "$CUSTOM_CONFIG_FILENAME" --log-file "$CUSTOM_LOG_BASENAME.log"
