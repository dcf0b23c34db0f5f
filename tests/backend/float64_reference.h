#pragma once

#include "backend/backend.h"
#include "session/model.h"

#include <functional>
#include <map>

namespace lamella::test {

/// What one row of a plain operation should write, worked out in float64 from the values that the device gave
/// it. Each shader is so judged alone, with no error carried in from those before.
struct Float64Reference {
    using Values = std::vector<double>;
    using Outputs = std::map<TensorId, Values>;

    const Model& model;
    const Program& program;
    /// Says what the operands of a product are rounded to.
    const Backend& backend;
    std::uint32_t rows;
    TokenId token;
    std::uint32_t position;
    std::function<std::span<const float>(TensorId)> tensor;
    std::function<std::vector<float>(std::uint32_t layer, bool value, std::uint32_t kvHead,
                                     std::uint32_t position)>
        cached;
    /// Of attention's queries, keys and values. Its weights stay exact here.
    Rounding attentionRounding = Rounding::None;

    Outputs operator()(const op::Embed& embed) const;
    Outputs operator()(const op::RmsNorm& norm) const;
    Outputs operator()(const op::MatMul& product) const;
    Outputs operator()(const op::Rope& rope) const;
    Outputs operator()(const op::Attend& attend) const;
    Outputs operator()(const op::Add& add) const;
    Outputs operator()(const op::SwiGlu& gated) const;
    Outputs operator()(const op::Edit& edit) const;

    /// The others compute nothing of their own.
    template <class Other>
    Outputs operator()(const Other& /*operation*/) const {
        return {};
    }
};

} // namespace lamella::test
