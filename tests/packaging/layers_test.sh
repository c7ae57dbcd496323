#!/usr/bin/env bash
# Which folder may include which, with no cycle. A file or folder that is not listed belongs to the
# folder above it.
source tests/packaging/support.sh

kernels="kernels kernels/algo kernels/store"
host="miner miner/console miner/process miner/devices"
declare -A may_use=(
  [kernels/algo]=""
  [kernels/device]=""
  [kernels/store]="kernels/algo"
  [kernels]="$kernels"
  [kernels/cpu]="$kernels"
  [kernels/gpu]="$kernels"
  [kernels/cuda]="$kernels kernels/gpu"
  [kernels/opencl]="$kernels kernels/gpu"
  [kernels/devices.cpp]="$kernels kernels/cpu kernels/gpu kernels/cuda kernels/opencl"
  [pool]="kernels/algo"
  [pool/demo]="kernels/algo pool"
  [config]="kernels/algo kernels pool"
  [miner/console]=""
  [miner]="$kernels pool miner/console"
  [miner/process]="miner"
  [miner/devices]="$kernels $host"
  [miner/worker]="$kernels $host"
  [miner/stats]="$kernels pool config miner miner/console miner/devices"
  [miner/api]="pool config miner miner/console miner/stats"
  [miner/daemon]="$kernels pool config $host miner/worker miner/stats miner/api"
  [miner/bench]="$kernels $host miner/worker"
  [miner/commands]="$kernels pool pool/demo config $host miner/worker miner/daemon miner/bench"
  [miner/program.cpp]="config miner miner/console miner/process miner/commands"
)
# Libraries that are slow to compile or that tie code to a driver, and where they may appear.
declare -A library_home=(
  [boost/asio]="pool miner/api miner/daemon"
  [boost/beast]="pool miner/api"
  [CLI/]="miner/commands"
  [spdlog/]="miner/console"
  [cuda.h]="kernels/cuda"
  [nvrtc.h]="kernels/cuda"
  [CL/]="kernels/opencl"
)

# Sets `layer`.
find_layer() {
  layer=$1
  while [[ ! -v may_use[$layer] && $layer == */* ]]; do layer=${layer%/*}; done
}

# Reads lines of FILE:#include HEADER, and prints those that break a rule.
violations() {
  local file header from library
  while IFS=: read -r file header; do
    find_layer "$file" && from=$layer
    header=${header#* }
    if [[ $header == \"embedded/* || $header == \"+([^/])\" ]]; then continue; fi
    if [[ $header == \"* ]]; then
      layer=${header:1}
      find_layer "${layer%/*}"
      [[ " $from ${may_use[$from]} " == *" $layer "* ]] || echo "$file may not include $header"
    elif [[ $from == kernels/algo && $header == *[./]* && $header != "<immintrin.h>" ]]; then
      echo "$file may use only the standard library, not $header"
    else
      for library in "${!library_home[@]}"; do
        [[ $header == "<$library"* ]] || continue
        [[ " ${library_home[$library]} " == *" ${from%/demo} "* ]] || echo "$file may not include $header"
      done
    fi
  done
}

# Prints the layers of any cycle that the table allows.
cycles() {
  local from to
  for from in "${!may_use[@]}"; do
    for to in ${may_use[$from]}; do echo "$from $to"; done
  done | { tsort >/dev/null; } 2>&1
}

expect "a planted cycle" "$(may_use[miner/console]=miner/process && cycles)" '*miner/process*'
expect "the table's cycles" "$(cycles)" ''

for planted in 'kernels/gpu/a.h:#include "pool/url.h"' 'pool/net/a.h:#include "config/config.h"' \
  'miner/daemon/a.h:#include "kernels/cuda/api.h"' 'kernels/algo/a.h:#include <fmt/core.h>' \
  'config/a.h:#include <boost/asio.hpp>' 'miner/a.h:#include "tests/support/print.h"'; do
  expect "$planted" "$(violations <<<"$planted")" '*may *'
done

includes=$(grep -roP --include='*.h' --include='*.cpp' '^#include \S+' kernels pool config miner)
expect "the includes" "$(violations <<<"$includes")" ''
