#pragma once

#include "backend/cpu/kernels.h"
#include "backend/cpu/thread_pool.h"
#include "base/platform.h"
#include "base/progress.h"
#include "plan/memory_plan.h"
#include "program/operation.h"
#include "program/weight.h"

namespace lamella::cpu {

/// A model's weights, where its plan puts them. Those that stay in their file must outlive this.
class HostWeights {
public:
    HostWeights(const MemoryPlan& plan, std::span<const Weight> weights, ThreadPool& pool,
                const Progress& progress);

    const Weight& operator[](WeightIndex index) const { return weights_[index]; }
    const float* vector(WeightIndex index) const { return reinterpret_cast<const float*>(copies_[index]); }
    /// For the outputs from `tile * panelRows` on.
    WeightTile tile(WeightIndex index, std::uint32_t tile) const;

    /// The blocks, and the weights that are read in place.
    std::uint64_t heldBytes() const;

private:
    void prepareTile(WeightIndex index, std::uint32_t tile) const;

    std::vector<Weight> weights_;
    std::vector<HostMemory> blocks_;
    /// Null for a weight that is read in place.
    std::vector<std::byte*> copies_;
    std::vector<std::uint64_t> panelBytes_;
};

} // namespace lamella::cpu
