#pragma once

#include "backend/vulkan/kernels.h"
#include "backend/vulkan/tuning.h"
#include "plan/pass_layout.h"

#include <span>

namespace lamella::vulkan {

/// One run of a program, with the places that its operations name.
struct PassContext {
    const Program& program;
    const PassLayout& layout;
    const Tuning& tuning;
    const CacheShape& cache;
    std::span<const WeightPlacement> placements;
    std::span<const Address> weightBlocks;
    Address scratch;
    Address results;
    std::uint32_t rows;
    /// The most positions that any row can see.
    std::uint32_t depth;

    /// 0 for a tensor that is kept nowhere.
    Address tensor(TensorId id) const;
    Address weight(WeightIndex index) const;
    Address rowRecords() const { return scratch; }
    Address angles() const { return scratch + layout.rotaryOffset; }
    Address constant(std::uint32_t index) const {
        return scratch + layout.constantsOffset + sizeof(std::uint32_t) * index;
    }
    std::uint32_t columns(TensorId id) const { return program.tensors[id].columns; }

    /// For a shader that includes cache.glsl, whose constants come before `rest`.
    Kernel cacheKernel(Shader shader, std::uint32_t threads, std::initializer_list<std::uint32_t> rest) const;
};

/// The constant by which the shaders know a type.
std::uint32_t shaderType(DType type);

/// The dispatches of an operation, each of which depends on the one before.
std::vector<Dispatch> lower(const PassContext& pass, const Operation& operation);

/// Draws a token from the pass's logits, for the next step to start with.
Dispatch lowerGuess(const PassContext& pass);

void lowerProjection(const PassContext& pass, const op::Projection& projection,
                     std::vector<Dispatch>& dispatches);
void lowerAttention(const PassContext& pass, const op::Attend& attend, std::vector<Dispatch>& dispatches);

} // namespace lamella::vulkan
