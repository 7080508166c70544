// How the host tells the model that a tensor map of bytes stands for one of packed FP4.
#pragma once

#include <cstdint>

namespace model {

constexpr int kMarkWord = 31;  // The last of a CUtensorMap, which Hopper does not read.
constexpr uint32_t kPackedFp4Mark = 0xE2E1F4F4;

}  // namespace model
