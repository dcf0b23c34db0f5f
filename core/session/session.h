#pragma once

#include "backend/device.h"
#include "base/progress.h"
#include "plan/memory_plan.h"
#include "session/model.h"
#include "session/sequence.h"
#include "session/trace.h"

#include <functional>
#include <memory>
#include <span>
#include <string>

namespace lamella {

struct BackendCounters;
class PassRunner;
enum class PassRole : std::uint8_t;

struct SessionOptions {
    /// `auto`, `cpu`, `vulkan` or a DeviceInfo's id.
    std::string device = "auto";
    /// For a device that is the processor; 0 for every core.
    std::uint32_t threads = 0;
    /// 0 for the trained context. The cache grows as it is used.
    std::uint32_t context = 0;
    DType kvType = DType::F16;
    /// Keeps activations and the cache in float32, whatever `kvType` says.
    bool exact = false;
};

struct MemoryReport {
    /// For the pages in use now.
    MemoryPlan plan;
    /// Counted at the allocation calls, apart from the plan.
    std::uint64_t allocatedBytes = 0;
};

/// A model on a device. One thread owns it. Cancelled or failed work leaves every sequence valid.
class Session {
public:
    /// Progress is in bytes of weights.
    Session(std::shared_ptr<const Model> model, const SessionOptions& options, const Progress& progress = {});
    ~Session();

    const Model& model() const;
    const DeviceInfo& device() const;
    const DeviceTraits& traits() const;
    const CacheShape& cache() const;
    std::uint32_t context() const;
    MemoryReport memory() const;
    BackendCounters counters() const;

    /// Throws the Error that `predict` would for an empty or overlong input, or an unknown token.
    void checkPrompt(std::span<const TokenId> tokens) const;

    /// Makes `sequence` hold exactly `tokens`, evaluating only those after the common prefix. Progress is in
    /// tokens.
    void prefill(Sequence& sequence, std::span<const TokenId> tokens, const Progress& progress = {});

    /// Appends one token, and returns the logits for the next. They are valid until the next call.
    std::span<const float> decode(Sequence& sequence, TokenId token, const Progress& progress = {});

    /// Prefills all but the last of `tokens`, and decodes that one.
    std::span<const float> predict(Sequence& sequence, std::span<const TokenId> tokens,
                                   const Progress& progress = {});

    /// Evaluates `tokens` from position `from`, and passes on the logits at each position without keeping
    /// them.
    using LogitsVisitor = std::function<void(std::uint32_t position, std::span<const float> logits)>;
    void visitLogits(Sequence& sequence, std::span<const TokenId> tokens, const LogitsVisitor& visit,
                     const Progress& progress = {}, std::uint32_t from = 0);

    /// Replays `tokens[position]` against the cache, with every tap of `layers` and those outside the blocks.
    /// Prefills the tokens before it if `sequence` lacks them; otherwise the cache is left as it was.
    Trace inspect(Sequence& sequence, std::span<const TokenId> tokens, std::uint32_t position,
                  Range layers = {}, const Progress& progress = {});

    /// One head's key (after RoPE) and value, as the cache holds them.
    struct CacheRow {
        std::vector<float> key;
        std::vector<float> value;
    };
    CacheRow cacheRow(const Sequence& sequence, std::uint32_t layer, std::uint32_t kvHead,
                      std::uint32_t position);

private:
    void check(std::span<const TokenId> tokens, std::size_t length) const;
    /// `prefill`, for tokens that have passed `check`.
    void prefillChecked(Sequence& sequence, std::span<const TokenId> tokens, const Progress& progress);
    /// Runs `tokens` at the end of `sequence`, and appends them.
    void extend(Sequence& sequence, PassRole role, std::span<const TokenId> tokens, const Progress& progress);

    std::shared_ptr<const Model> model_;
    std::unique_ptr<PassRunner> runner_;
};

} // namespace lamella
