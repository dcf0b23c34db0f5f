#pragma once

#include "backend/cpu/kernels.h"
#include "backend/cpu/thread_pool.h"
#include "base/platform.h"
#include "base/progress.h"
#include "plan/memory_plan.h"
#include "program/operation.h"
#include "program/weight.h"

namespace lamella::cpu {

/// All that a product needs of a weight, in few enough bytes that another core fetches it at once.
struct Matrix {
    /// Its panels, or its file's rows.
    const std::byte* bytes = nullptr;
    std::uint64_t tileBytes = 0;
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;
    std::uint32_t pairedHeadDim = 0;
    DType type = DType::F32;
    bool inPanels = false;

    /// For the outputs from `index * panelRows` on.
    WeightTile tile(std::uint32_t index) const;
};

/// A model's weights, where its plan puts them. Those that stay in their file must outlive this.
class HostWeights {
public:
    HostWeights(const MemoryPlan& plan, std::span<const Weight> weights, ThreadPool& pool,
                const Progress& progress);

    const float* vector(WeightIndex index) const {
        return reinterpret_cast<const float*>(matrices_[index].bytes);
    }
    const Matrix& matrix(WeightIndex index) const { return matrices_[index]; }

    /// The blocks, and the weights that are read in place.
    std::uint64_t heldBytes() const { return heldBytes_; }

private:
    std::vector<HostMemory> blocks_;
    /// By weight, vectors included.
    std::vector<Matrix> matrices_;
    std::uint64_t heldBytes_ = 0;
};

} // namespace lamella::cpu
