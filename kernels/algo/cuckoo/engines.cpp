#include "kernels/algo/cuckoo/cpu_trimmer.h"
#include "kernels/algo/cuckoo/gpu_trimmer.h"
#include "kernels/algo/cuckoo/graph_engine.h"
#include "kernels/engine/room.h"
#include "kernels/gpu/own_engines.h"

#include "base/os/machine.h"

namespace dagmine {
namespace {

std::unique_ptr<Engine> on_gpu(gpu::Runtime& runtime, const EngineOptions& options) {
  const auto open = [&runtime, options](const cuckoo::Graph& graph) {
    return open_gpu_trimmer(runtime, graph, options);
  };
  return cuckoo::make_graph_engine(open, runtime.device().is_gpu);
}

std::unique_ptr<Engine> on_cpu(const EngineOptions& options) {
  const auto open = [options](const cuckoo::Graph& graph) {
    const os::Machine machine = os::describe_machine();
    const std::uint64_t free_bytes =
        machine.free_memory_bytes != 0 ? machine.free_memory_bytes : machine.total_memory_bytes;
    return make_cpu_trimmer(graph, options.cpu_threads != 0 ? options.cpu_threads : machine.cores,
                            capped(free_bytes, options.max_dataset_bytes));
  };
  return cuckoo::make_graph_engine(open, /*is_gpu=*/false);
}

}  // namespace

extern constinit const OwnEngines cuckoo_engines{on_gpu, on_cpu};

}  // namespace dagmine
