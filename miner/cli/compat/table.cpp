#include "miner/cli/compat/table.h"

#include <algorithm>

#include "base/text.h"
#include "miner/cli/compat/values.h"

namespace dagmine::compat {
namespace {

using enum Takes;

constexpr Ignored watchdog{"dagmine always restarts a device that fails"};
constexpr Ignored retries{"dagmine retries and changes pools on its own schedule"};
constexpr Ignored tuning{"dagmine tunes its own kernels"};
constexpr Ignored display{"dagmine's log has one form; see --log-level and --status-interval"};
constexpr Ignored shares{"dagmine checks every share, and sends all that the pool may take"};
constexpr Ignored api{
    "dagmine's APIs need no password to read; see --api-bind and --api-token-file"};
constexpr Ignored no_feature{"dagmine has nothing that it would change"};
constexpr Ignored config_only{
    R"(a config does this, with "report_hashrate" or "extranonce_subscribe")"};

constexpr Refused dual_mining{
    "dagmine mines one coin on each card; leave the second coin's flags out"};
constexpr Refused overclocking{
    "dagmine never changes a card's clocks, voltage, power limit or fans; set them with "
    "nvidia-smi or nvidia-settings, or with amd-smi, and leave this flag out"};

constexpr Row table[] = {
    // The algorithm.
    {"--algorithm --algorithm-gpu -ag --a1", one, Synonym{"--algo"}},
    {"-coin", one, Synonym{"--coin"}},
    {"-c", one, Translated{config_coin_or_color}},

    // Pools and logins.
    {"-o --pool -pool -epool --server -s", one, Synonym{"--url"}},
    {"-P", optional, Translated{url_or_trace}},
    {"-p", pools, Translated{password_or_pools}},
    {"-u --wallet -wal -ewal --username", one, Synonym{"--user"}},
    {"-w", one, Translated{worker_wallet_or_watchdog}},
    {"-r", one, Translated{worker_or_retries}},
    {"--password -pass -epsw --pool-password", one, Synonym{"--pass"}},
    {"-worker -eworker", one, Synonym{"--worker"}},
    {"--port -n", one, Translated{port}},
    {"--tls --ssl", toggle, Translated{tls}},
    {"--proto --ethstratum", one, Translated{dialect_by_name}},
    {"-proto", one, Translated{phoenix_dialect}},
    {"--esm", one, Translated{srbminer_dialect}},
    {"--nicehash", toggle, Ignored{"dagmine detects NiceHash's dialect"}},
    {"-pool2", one, Translated{backup<&Line::Backup::url>}},
    {"-wal2", one, Translated{backup<&Line::Backup::user>}},
    {"-pass2", one, Translated{backup<&Line::Backup::password>}},
    {"-worker2", one, Translated{backup<&Line::Backup::worker>}},
    {"-proto2", one, Translated{backup_dialect}},
    {"-ftimeout", one, Synonym{"--job-timeout"}},
    {"--ssl-verification --ssl-verify", toggle, Translated{tls_checks}},
    {"--no-strict-ssl -weakssl -weakssl2", nothing, Refused{tls_checks_stay_on}},

    // Devices.
    {"-nvidia", nothing, Synonym{"-U"}},
    {"--cuda", toggle, Translated{cuda}},
    {"--opencl", toggle, Translated{opencl}},
    {"-amd", nothing, Translated{amd}},
    {"--nvidia --amd --intel", toggle, Translated{vendor}},
    {"--disable-gpu", nothing, Translated{cpu}},
    {"--cpu-threads", one, Synonym{"--cpu-threads"}},  // For BzMiner's underscore.
    {"-d --devices --gpu-id", numbers, Translated{devices}},
    {"-gpus", one, Translated{phoenix_devices}},
    {"-gbase", one, Translated{read_beforehand}},
    {"--devicesbypcie", toggle, Refused{"give --devices whole PCI addresses, as in 01:00.0"}},
    {"-tstop --temperature-limit", one, Synonym{"--tstop"}},
    {"-tstart --temperature-start", one, Synonym{"--tstart"}},
    {"--templimit --temp-limit --gpu-off-temperature", numbers, Translated{temperatures}},
    {"-t", numbers, Translated{temperatures_or_threads}},
    {"--tmode", one, Translated{temperature_sensor}},
    {"--templimit-mem", numbers, Translated{memory_temperatures}},
    {"--shutdown-temperature -ttli", numbers, Refused{only_pausing_limits}},

    // Monitoring and the log.
    {"--api --apiport --api-bind-http --http-port", one, Translated{http_address}},
    {"-cdmport -mport", one, Synonym{"--api-port"}},
    {"--logfile -logfile --log-path -l", one, Synonym{"--log-file"}},
    {"--electricity-cost", one, Synonym{"--electricity-price"}},
    {"--no-colour", nothing, Synonym{"--no-color"}},
    {"--nocolor", toggle, Translated{no_color}},
    {"--color", toggle, Translated{color}},
    {"--protocol-dump --log-network", nothing, Synonym{"--trace-protocol"}},

    // Listing devices, the benchmark and the time limit.
    {"--list-devices -list", nothing, Synonym{"--list-devices"}},
    {"--benchmark -M -B", optional, Synonym{"--benchmark"}},
    {"-bench -benchmark", optional, Translated{benchmark_of_epoch}},
    {"--benchmark-epoch --benchepoch", one, Synonym{"--epoch"}},
    {"--time-limit", one, Translated{time_limit}},

    // What cannot matter here.
    {"--no-watchdog --disable-worker-watchdog --exit-on-cuda-error", nothing, watchdog},
    {"--watchdog --watchdogscript --watchdog-exit-mode --watchdog-restart-delay --watchdog-mode "
     "-wdog -wd -wdtimeout -rmode -minrigspeed -dagrestart",
     optional, watchdog},
    {"--keep-gpu-busy --exit-on-connection-lost --enable-restart-on-rejected", nothing, retries},
    {"--retries --retry-pause -R --timeout -T --back-to-main-pool-sec --reconnect-on-fail-shares "
     "--give-up-limit --retry-time --main-pool-reconnect --max-rejected-shares --max-latency "
     "--keepalive -fret -ftime -ptimeout -retrydelay -gwtime",
     optional, retries},
    {"-acm -altinit --gpu-progpow-safe --gpu-table-slow-build --enable-workers-ramp-up", nothing,
     tuning},
    {"--intensity -i --gpu-intensity --kernel --mode --keepfree --dagdelay --dag-build-mode "
     "--gpu-init-mode --cache-dag --lhr --lhr-tune --lhrtune --lhr-algo --lhr-autotune-mode -mi "
     "-gt -clkernel -clgreen -clnew -clf -nvkernel -nvdo -nvnew -nvf -eres -daglim -lidag -gser "
     "-etha --4g-alloc-size "
     "--ergo-prebuild --autolykos2-preload -rvram -opencllocalwork -openclglobalmultiplier "
     "-cudablocksize -cudagridmultiplier",
     numbers, tuning},
    {"--zombie-tune", one, tuning},
    {"--no-tui --quiet -q --hide-date --extended-log", nothing, display},
    {"--log --timeprint --compactaccept --basecolor --pec", toggle, display},
    {"--longstats --shortstats --statsformat --digits --hstats --vstats --hashrate-avr -N "
     "--hashrate-avg --power-avg --sharerate-avr --gpu-report-interval --temperature-color "
     "--stats-interval --log-file-mode -log -logdir -logsmaxsize -gswin -gsi "
     "-astats -hstats -hwm -dbg -pidle -prate -ppf",
     optional, display},
    {"--send-stales --validate-shares --cpu-check --share-check -stales -stales2", toggle, shares},
    {"--api-enable --api-read-only -cdmrs", nothing, api},
    {"--apihost --api-rig-name --api-key --api-bind-telnet -b -cdm -cdmpass -mpsw", one, api},
    {"--no-hashrate-report --disable-extranonce-subscribe -rate", toggle, config_only},
    {"--disable-cpu", nothing, Ignored{"dagmine takes the CPU only if it finds no usable GPU"}},
    {"--cpu --igpu", toggle,
     Ignored{"beside a card, dagmine takes one only if --devices names it"}},
    {"--autoupdate --pci-indexing --no-nvml --nvml --nc --enablezilcache", toggle, no_feature},
    {"--dns-over-https --pers --extra-dag-epoch --cpu-priority --miner-priority -coin2 -mode "
     "-allpools -allcoins",
     optional, no_feature},

    // What dagmine will not do.
    {"-pauseat -resumeat", one, Refused{"give the hours to mine with --schedule"}},
    {"--url2 --user2 --pass2 --worker2 --a2 --a3 --dual* --dalgo --dserver --dport --duser --dpass "
     "--zil* -dpool -dwal -dpass -dpsw -dworker -dcoin",
     optional, dual_mining},
    // With one dash there is no wildcard before the stem, as `-wfan1` may name a worker.
    {"--*clock* --*clk* --*core-offset* --*mem-offset* --*coffset* --*moffset* --*plimit* "
     "--*power-limit* --*fan* --*volt* --*vddc* --coff --moff --lock*cv --cv --pl --powlim "
     "--powerlimit --tt --mt --straps -cclock -mclock -cclk -mclk -coff -moff -core*clock "
     "-mem*clock -lock*clock -lock*cv -cv -cvddc -mvddc -pl -powlim -power*limit -fan* -fcm -tt "
     "-tmax -mt -straps -vmr -vmt* -rxboost",
     optional, overclocking},
};

std::string normal_form(const std::string& flag) {
  if (flag.size() == 2) return flag;
  std::string name = lower_case(flag);
  std::ranges::replace(name, '_', '-');
  return name;
}

/// A `*` stands for any text.
bool matches(std::string_view pattern, std::string_view name) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return name == pattern;
  if (!name.starts_with(pattern.substr(0, star))) return false;
  for (std::size_t rest = star; rest <= name.size(); ++rest) {
    if (matches(pattern.substr(star + 1), name.substr(rest))) return true;
  }
  return false;
}

}  // namespace

const Row* find_row(const std::string& flag) {
  const std::string name = normal_form(flag);
  for (const Row& row : table) {
    for (const std::string& pattern : split(row.names, ' ')) {
      if (matches(pattern, name)) return &row;
    }
  }
  return nullptr;
}

}  // namespace dagmine::compat
