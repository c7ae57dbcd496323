// The published test vectors, grouped by dataset so that each is built once.
#pragma once

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "kernels/algo/epoch.h"
#include "kernels/algo/work.h"
#include "tests/support/reference_data.h"

namespace dagmine::test {

struct HashVector {
  Hash256 header;
  Solution solution;
};

struct DatasetVectors {
  std::vector<HashVector> hashes;
  std::map<std::uint32_t, std::string> items;
  std::string cache_keccak256;  ///< Empty if none is published.
};

inline nlohmann::json read_vector_file(const Algorithm& algorithm) {
  std::ifstream file(reference_file("vectors/" + std::string(algorithm.name) + ".json").value());
  return nlohmann::json::parse(file);
}

inline std::map<DatasetSpec, DatasetVectors> read_vectors(const Algorithm& algorithm) {
  const nlohmann::json file = read_vector_file(algorithm);
  std::map<DatasetSpec, DatasetVectors> datasets;
  const auto of_epoch = [&](const nlohmann::json& entry) -> DatasetVectors& {
    return datasets[dataset_of(algorithm, epoch_numbered(algorithm, entry.at("epoch")).value())];
  };
  for (const auto& entry : file.at("vectors")) {
    const auto text = [&](const char* key) { return entry.at(key).get<std::string>(); };
    const Epoch epoch = epoch_at_height(algorithm, entry.at("height")).value();
    datasets[dataset_of(algorithm, epoch)].hashes.push_back(
        {.header = parse_hash(text("header_hash")).value(),
         .solution = {.nonce = parse_hex_number(text("nonce")).value(),
                      .result = {parse_hash(text("mix_hash")).value(),
                                 parse_hash(text("final_hash")).value()}}});
  }
  for (const auto& entry : file.at("dataset_items")) {
    of_epoch(entry).items[entry.at("index").get<std::uint32_t>()] = entry.at("item");
  }
  for (const auto& entry : file.at("caches")) {
    of_epoch(entry).cache_keccak256 = entry.at("keccak256");
  }
  return datasets;
}

}  // namespace dagmine::test
