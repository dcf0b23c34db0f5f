#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <vector>

// The C++ side of the shaders' interfaces. Each structure matches a `push_constant` block.
namespace lamella::vulkan {

using Address = std::uint64_t;

enum class Shader : std::uint8_t {
    Embed,
    RmsNorm,
    Elementwise,
    RotateStore,
    MatVec,
    MatVecInteger,
    RoundInputs,
    MatMul,
    MatMulInteger,
    Attention,
    AttentionPattern,
    GuessToken,
    ReadMemory,
    // These run on matrix cores.
    MatMulCooperative,
    AttentionCooperative,
    AttentionCooperative2,
};

/// A shader with its specialisation constants, in the order of their ids. The first is the workgroup's size.
struct Kernel {
    Shader shader;
    std::vector<std::uint32_t> constants;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the generated `< 0` for a pointer comparison
    auto operator<=>(const Kernel&) const = default;
};

/// The least that every device allows.
inline constexpr std::uint32_t argumentBytes = 128;
inline constexpr std::uint32_t mostGroupsOnAnAxis = 65535;

using Groups = std::array<std::uint32_t, 3>;

struct Dispatch {
    template <class Arguments>
    Dispatch(Kernel kernel, const Arguments& values, Groups groups, std::uint64_t work = 0)
        : kernel(std::move(kernel)), groups(groups), work(work) {
        static_assert(sizeof values <= argumentBytes);
        std::memcpy(arguments.data(), &values, sizeof values);
    }

    Kernel kernel;
    std::array<std::byte, argumentBytes> arguments{};
    Groups groups;
    /// An estimate, in prefill's multiply-adds.
    std::uint64_t work;
    /// Of the matrices that it multiplies by.
    std::uint64_t weightBytes = 0;
};

struct RowRecord {
    std::uint32_t token;
    std::uint32_t position;
    Address ownPage;
    Address pageTable;
};

struct EmbedArguments {
    Address rows;
    Address table;
    Address result;
};

struct RmsNormArguments {
    Address source;
    Address gain;
    Address result;
};

struct ElementwiseArguments {
    Address rows;
    Address left;
    Address right;
    Address result;
    std::uint32_t columns;
    float factor;
    std::array<std::uint32_t, 2> editedPositions;
    std::array<std::uint32_t, 2> editedColumns;
};

struct RotateStoreArguments {
    Address rows;
    Address angles;
    /// Q, K and V.
    std::array<Address, 3> sources;
    std::array<Address, 2> gains;
    std::array<Address, 2> normed;
    std::array<Address, 2> rotated;
    std::uint32_t layer;
};

/// What both product kernels take.
struct ProductOperands {
    Address source;
    std::array<Address, 3> matrices;
    std::array<Address, 3> biases;
    std::array<Address, 3> products;
    /// The sum, the gated product or the rotated query; then the rotated key.
    std::array<Address, 2> finished;
    /// What the finish reads: the residual for a sum, and the row records for a cache write.
    Address operand;
};

struct MatVecArguments {
    ProductOperands operands;
    Address gain;
    Address normed;
    std::uint32_t anglesOffset;
    std::uint32_t layer;
};

struct MatMulArguments {
    ProductOperands operands;
    std::array<std::uint32_t, 3> outputCounts;
    std::uint32_t columnCount;
    std::uint32_t rowCount;
    std::uint32_t padding;
};

struct RoundInputsArguments {
    Address source;
    Address result;
    std::uint32_t columns;
    std::uint32_t padding;
};

struct GuessArguments {
    Address rows;
    Address logits;
    Address draw;
    Address guess;
};

struct ReadMemoryArguments {
    Address memory;
    std::uint32_t absent;
    std::uint32_t padding;
};

struct AttentionArguments {
    Address rows;
    Address queries;
    Address partials;
    Address arrivals;
    Address result;
    Address scores;
    Address pattern;
    Address hiddenRanges;
    std::uint32_t layer;
    std::uint32_t hiddenCount;
    std::uint32_t firstRow;
    std::uint32_t bundleRows;
    std::uint32_t sliceCount;
    std::uint32_t captureStride;
};

} // namespace lamella::vulkan
