#pragma once

#include "base/token.h"
#include "program/tap.h"

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <vector>

namespace lamella {

/// One row for each head, or a single row. The rows follow each other with no gap.
struct TensorView {
    std::span<const float> values;
    std::uint32_t rows = 0;
    std::uint32_t columns = 0;

    std::span<const float> row(std::uint32_t index) const {
        return values.subspan(std::size_t{index} * columns, columns);
    }
};

/// The taps of one token. Cheap to copy; the values are shared and never change.
struct Trace {
    std::uint32_t position = 0;
    TokenId token = 0;
    std::map<TapId, TensorView> taps;
    std::shared_ptr<const void> storage;

    /// `layer` is ignored for a tap outside the blocks.
    const TensorView& at(Tap tap, std::uint32_t layer = 0) const;
};

/// As float32 safetensors, under TransformerLens's names.
void writeTrace(const Trace& trace, const std::filesystem::path& path);

} // namespace lamella
