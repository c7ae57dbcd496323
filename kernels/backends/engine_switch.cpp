#include "kernels/backends/engine_switch.h"

#include <map>

#include "kernels/algo/family.h"

namespace dagmine {

#define DAGMINE_FAMILY(name)         \
  extern const Family name##_family; \
  extern const OwnEngines name##_engines;
#include "engines.inc"
#undef DAGMINE_FAMILY

namespace {

const OwnEngines* own_engines_of(const Family& family) {
  static const std::map<const Family*, const OwnEngines*> table{
#define DAGMINE_FAMILY(name) {&name##_family, &name##_engines},
#include "engines.inc"
#undef DAGMINE_FAMILY
  };
  const auto row = table.find(&family);
  return row != table.end() ? row->second : nullptr;
}

class EngineSwitch final : public Engine {
 public:
  explicit EngineSwitch(OpenEngineOf open) : open_(std::move(open)), engine_(open_(nullptr)) {}

  LoadReport load(const Algorithm& algorithm, const LightDataset& dataset, std::uint64_t height,
                  const Progress& progress) override {
    // A new engine holds almost no memory until it loads, so it can be opened beside the old one.
    if (const OwnEngines* const own = own_engines_of(*algorithm.family); own != own_) {
      engine_ = open_(own);
      own_ = own;
    }
    engine_->allow_partial(allows_partial_);
    return engine_->load(algorithm, dataset, height, progress);
  }

  void submit(const Batch& batch) override { engine_->submit(batch); }
  void cancel() override { engine_->cancel(); }
  void abandon() override { engine_->abandon(); }
  bool await(const std::stop_token& stop) override { return engine_->await(stop); }
  BatchResult collect() override { return engine_->collect(); }
  [[nodiscard]] bool is_compiling() const override { return engine_->is_compiling(); }
  void allow_partial(bool is_allowed) override { allows_partial_ = is_allowed; }
  bool build_beside_search(const Algorithm& algorithm, const std::stop_token& hurried) override {
    return engine_->build_beside_search(algorithm, hurried);
  }
  [[nodiscard]] bool has_gained_room() const override { return engine_->has_gained_room(); }
  Row read_item(std::uint32_t index) override { return engine_->read_item(index); }
  double measure_ceiling(Seconds duration) override { return engine_->measure_ceiling(duration); }
  std::vector<StageTime> time_stages(const Work& work) override {
    return engine_->time_stages(work);
  }

 private:
  OpenEngineOf open_;
  const OwnEngines* own_ = nullptr;
  std::unique_ptr<Engine> engine_;
  bool allows_partial_ = true;
};

}  // namespace

std::unique_ptr<Engine> make_engine_switch(OpenEngineOf open) {
  return std::make_unique<EngineSwitch>(std::move(open));
}

}  // namespace dagmine
