#!/usr/bin/env bash
# Lines as other miners' example scripts and pools' help pages have them.
source tests/packaging/support.sh
needs jq
cd "$scratch"
set -f

# gives LINE FILTER EXPECTED. LINE is split at spaces, and the warnings go to line.log.
gives() {
  local words got
  read -ra words <<<"$1"
  got=$("$dagmine" check-config "${words[@]}" 2>line.log | jq -r "[$2] | join(\" \")") || fail "$1"
  [[ $got == "$3" ]] || fail "$1: expected $3, got: $got"
}
pools() { gives "$1" '.pools[] | .algorithm, .url, .login_as_sent' "$2"; }
warns() { expect "the warnings" "$(cat line.log)" "$1"; }
# refused LINE PATTERN
refused() {
  local words got
  read -ra words <<<"$1"
  got=$("$dagmine" check-config "${words[@]}" 2>&1 || echo "status $?")
  expect "$1" "$got" "*$2*status 2"
  [[ $got != *secret* ]] || fail "$1 shows the secret: $got"
}
a=a.example:1 b=b.example:2
usual="-a etchash -o $a -u me"

# Ergo, Conflux, Zano and Karlsen, as lolMiner, NBMiner, SRBMiner and Rigel name them.
pools "--algo AUTOLYKOS2 --pool $a --user me.rig" "autolykos2 stratum+tcp://$a me.rig"
pools "-a ergo -o stratum+tcp://$a -u me.rig" "autolykos2 stratum+tcp://$a me.rig"
pools "-a octopus -o stratum+tcp://$a -u cfx:me -w rig" "octopus stratum+tcp://$a cfx:me.rig"
pools "--algo OCTOPUS --pool $a --user cfx:me.rig" "octopus stratum+tcp://$a cfx:me.rig"
pools "--algo CR29 --pool $a --user me.rig" "cuckaroo29 stratum+tcp://$a me.rig"
pools "--algo C32 --pool $a --user me/rig" "cuckatoo32 stratum+tcp://$a me/rig"
pools "-a conflux -o $a -u me" "octopus stratum+tcp://$a me"
pools "--algorithm progpow_zano --pool $a --wallet me" "progpowz stratum+tcp://$a me"
pools "--algo KARLSENV2 --pool $a --user karlsen:me.rig" "fishhashplus stratum+tcp://$a karlsen:me.rig"
pools "-a karlsenhashv2 -o stratum+tcp://$a -u karlsen:me -w rig" "fishhashplus stratum+tcp://$a karlsen:me.rig"
cfx=cfx:$(printf 'a%.0s' {1..42}) zano=Zx$(printf 'q%.0s' {1..95})
pools "-a octopus -P stratum+tcp://$cfx.rig@$a" "octopus stratum+tcp://$a $cfx.rig"
pools "-a octopus -P stratum+tcp://$cfx.rig:x@$a" "octopus stratum+tcp://$a $cfx.rig"
verbose=CFX:TYPE.USER:$(printf 'A%.0s' {1..42})
pools "-a octopus -P stratum+tcp://$verbose.rig:x@$a" "octopus stratum+tcp://$a $verbose.rig"
pools "-a etchash -P stratum+tcp://karlsen:secret@$a" "etchash stratum+tcp://$a karlsen"
pools "-a progpow-zano -o $a -u $zano-500.rig -w other" "progpowz stratum+tcp://$a $zano-500.other"
pools "--algo AUTOLYKOS2 --pool $a --user me --ergo-prebuild 1" "autolykos2 stratum+tcp://$a me"
refused "--coin zano -o http://$a" 'progpowz can be mined only on a pool'

# GMiner
pools "--algo etchash --server $a --user me.rig" "etchash stratum+tcp://$a me.rig"
warns ''
pools "-a rvn -s a.example -n 1 -u me --ssl 1 -s b.example -n 2 -u you --ssl 0" \
  "kawpow stratum+ssl://$a me kawpow stratum+tcp://$b you"
pools "--algo eth --server $a --user me --proto stratum -w 0 --ssl_verification 1" "ethash stratum2+tcp://$a me"
warns '*-w: ignored*'
gives "-a etc -s $a -u me --opencl 0 --cuda 1 --devices 0 2 -t 80 70 -c 0 --api 10050" \
  '(.devices | .backend, .select[], .stop_temperature), .log.color, .api.bind' 'cuda 0 2 70 false 127.0.0.1:10050'
warns '*-t: every card gets the lowest of these limits, 70'
gives "$usual --templimit-mem 104 0 100" '.devices | .stop_temperature, .stop_memory_temperature' 'off 100'
warns '*--templimit-mem: every card gets the lowest of these limits, 100'
gives "$usual --cuda 0" .devices.backend opencl

# lolMiner
pools "--algo ETCHASH --pool $a --user me --tls on --ethstratum ETHV1" "etchash stratum2+ssl://$a me"
pools "-c ETC -p $a -u me --worker rig --ethstratum ETHPROXY" "etchash stratum1+tcp://$a me.rig"
gives "$usual --apiport 0 --devices NVIDIA --nocolor off --watchdog exit" \
  '.api.bind, .devices.backend, .log.color' 'off cuda true'

# T-Rex
gives "$usual -P --temperature-limit 80 --temperature-start 60 --api-bind-http 127.0.0.1:4067 -l /a.log" \
  '.log.protocol, .devices.stop_temperature, .devices.resume_temperature, .api.bind, .log.file' \
  'true 80 60 127.0.0.1:4067 /a.log'
pools "$usual --no-watchdog -w rig -r 5 -i 20 --watchdog-exit-mode 5:7:r" "etchash stratum+tcp://$a me.rig"
warns '*-r: ignored*--no-watchdog, --watchdog-exit-mode: ignored*-i: ignored*'
gives "-a ethash -o stratum+http://$a" '.pools[0] | .url, has("login_as_sent")' "stratum+http://$a false"

# Rigel
pools "-a kawpow --coin xna -o stratum+tcp://$a --username me -w rig --no-tui" "kawpow stratum+tcp://$a me.rig"
pools "-a etchash -o ethproxy+ssl://$a -u me" "etchash ethproxy+ssl://$a me"
gives "$usual --temp-limit tc[60-70] --no-colour" \
  '.devices.resume_temperature, .devices.stop_temperature, .log.color' '60 70 false'
limits='.devices | .stop_temperature, .stop_memory_temperature'
gives "$usual --temp-limit tc[60-70]tm[105-115]" "$limits" '70 115'
gives "$usual --temp-limit tm[95-105],_,tm[90-100]tc[60-70]" "$limits" '70 100'
gives "$usual --temp-limit tm[95-105]" "$limits" 'off 105'
gives "$usual --temp-limit 80" .devices.stop_temperature 80

# Claymore and lolMiner
pools "$usual -mode 1 -log 0 -mport 0 -etha 0 -ftime 55" "etchash stratum+tcp://$a me"
pools "$usual --4g-alloc-size 4076 --zombie-tune auto" "etchash stratum+tcp://$a me"

# BzMiner
gives "-a ergo -p stratum+tcp://$a -w me --nvidia 1 --amd 1 --intel 1 --igpu 0 --cpu 0 --cpu_threads 0 --nc 1" \
  '.devices.backend, .pools[0].login_as_sent' 'auto me'
pools "-a rvn -p stratum+tcp://$a -w me" "kawpow stratum+tcp://$a me"
pools "-a ironfish -w me -p $a ssl://$b -r rig --nc 1 --pool_password x" \
  "fishhash stratum+tcp://$a me.rig fishhash ssl://$b me.rig"

# SRBMiner
pools "--disable-cpu --algorithm-gpu etchash --pool $a,$b --wallet me,you --tls true,false --esm 2" \
  "etchash stratum2+ssl://$a me etchash stratum2+tcp://$b you"
gives "$usual --gpu-id 0,3" '.devices.select[]' '0 3'

# Phoenix and Claymore
pools "-coin etc -pool ssl://$a -pool2 $b -wal me -worker rig -proto 4 -log 0 -Rmode 1 -rvram -1" \
  "etchash stratum2+ssl://$a me.rig etchash stratum2+tcp://$b me.rig"
backup="-coin etc -pool2 $b -wal2 y@u -pass2 -a:b -worker2 two -proto2 5 -pool $a -wal me"
pools "$backup" "etchash stratum+tcp://$a me etchash stratum3+tcp://$b y@u.two"
# shellcheck disable=SC2086
"$dagmine" check-config $backup --write saved.json
expect "the backup's password" "$(jq -c '.pools | map(.password)' saved.json)" '?null,"-a:b"?'
gives "$usual -gpus 13 -cdmport 3334 -ftimeout 600" '.devices.select[], .api.claymore_bind, .pools[0].job_timeout' \
  '0 2 127.0.0.1:3334 600'
gives "$usual -gpus 0,12 -gbase 0 -mport -3333" '.devices.select[], .api.claymore_bind' '0 12 127.0.0.1:3333'

# dagmine's own short flags keep their meaning.
pools "$usual -p $b -w 0" "etchash stratum+tcp://$a me.0"
pools "$usual -wdog" "etchash stratum+tcp://$a me.dog"
pools "-a etchash --pool $a --wallet me,you" "etchash stratum+tcp://$a me,you"
echo '{"coin": "rvn", "pools": [{"url": "me@a.example:1"}]}' >etc
for config in "-c etc" -cetc "-d 0 etc" "--no-watchdog etc"; do
  pools "$config -p $b -w rig" "kawpow stratum+tcp://$a me.rig"
done
rm etc
refused "-a etchash -o $a -w rig" 'has no user'

for flag in --no-strict-ssl "--ssl_verification 0" "--ssl_verify 0" -weakssl; do
  refused "$usual $flag" "${flag% *}: dagmine always checks*--tls-fingerprint"
done
refused "$usual --url2 $b --pass2 secret --dualmode zil" '--url2, --pass2, --dualmode: dagmine mines one coin'
refused "-a etchash+zil -o $a -u me" 'dual mining'
refused "$usual --tmode memory" 'its core or its memory*--tstop or --tstop-memory'
refused "$usual --nvidia 1 --amd 0" '--amd: *--devices'
refused "$usual --shutdown-temperature 90" '--shutdown-temperature: dagmine pauses a card'
refused "$usual --temp-limit hot" '--temp-limit: "hot" is not a temperature'
refused "$usual --cuda 0 --opencl 0" '--backend cpu'
refused "$usual -gpus 01" 'counted from 1'
refused "$usual -proto 9" '-proto: "9" is not one of'
refused "$usual --port 2" "--port: the pool's URL says otherwise"
refused "-a etchash -o ssl://me:secret@$a --tls off" "--tls: the pool's URL says otherwise"
refused "-a etchash -o stratum1+tcp://me@$a --proto stratum" "--proto: the pool's URL says otherwise"
refused "$usual --tls on --tls off" '--tls: given 2 times for 1 pools'
refused "$usual -pass2 secret" '-pass2: there is no -pool2'
refused "$usual --server" '--server: its value is missing'
refused "$usual -p my secret" 'a stray word follows the password'
refused "$usual -psecret stray" 'a stray word follows the password'
refused "$usual --one secret --cclock 1 --two=secret --web-pass -secret -three 3 --fan 5" \
  '--cclock, --fan: dagmine never*"--one" was not expected, nor "--two", "--web-pass", "-three"'

pools "-a etchash -o $a -u .rig1" "etchash stratum+tcp://$a .rig1"
warns '*may never pay you: its user has no wallet*'

# The warnings wait for the log's format, and a reload looks at the user again.
start_pool
"$dagmine" -a ethash-tiny --server "$pool" -u .rig1 --no-watchdog --backend cpu --cpu-threads 1 \
  --api-bind off --log-format json 2>run.log &
eventually grep -qs 'dagmine always restarts' run.log
eventually grep -qs 'cpu:0' run.log
kill -HUP $!
has_warned_twice() { (($(grep -c 'may never pay you' run.log) == 2)); }
eventually has_warned_twice
kill $! && wait $!
expect "the log's format" "$(jq -r .level run.log | head -n 2 | xargs)" 'warning warning'
