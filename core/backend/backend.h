#pragma once

#include "backend/device.h"
#include "backend/lookahead.h"
#include "base/progress.h"
#include "base/token.h"
#include "plan/pass_layout.h"
#include "program/weight.h"

#include <memory>
#include <optional>
#include <span>

namespace lamella {

/// One page of the KV cache. Destroying it frees the memory; it must not outlive its back end.
struct Page {
    virtual ~Page() = default;
};

using PageTable = std::span<const std::shared_ptr<Page>>;

struct PassRow {
    TokenId token = 0;
    std::uint32_t position = 0;
    /// Which of the pass's page tables holds the earlier positions.
    std::uint32_t sequence = 0;
    /// Takes this row's K and V. For a replay, a page outside the table. Null in a pass of no layers.
    const Page* ownPage = nullptr;
};

struct PassInput {
    std::span<const PassRow> rows;
    std::span<const PageTable> sequences;
    /// For a program that starts from a residual: its rows, with no padding.
    std::span<const float> supplied;
    /// Unless empty, takes the time of each of the program's operations.
    std::span<double> seconds;
    /// For one row whose results are its logits.
    Lookahead lookahead;

    void checkAgainst(const PassLimits& limits) const;
};

/// A program made ready for one back end, which keeps its commands for as long as they stay valid.
struct Executable {
    virtual ~Executable() = default;
};

/// What a back end has done, counted where it happens.
struct BackendCounters {
    std::uint64_t allocatedBytes = 0;
    std::uint64_t recordings = 0;
    std::uint64_t dispatches = 0;
    std::uint64_t barriers = 0;
    std::uint64_t submissions = 0;
    /// As the device holds them, counting each matrix once for each product.
    std::uint64_t weightBytesRead = 0;
    /// Decode steps that were already running when they were asked for.
    std::uint64_t stepsAhead = 0;
};

/// What an operation's input is rounded to, where that buys speed.
enum class Rounding : std::uint8_t {
    None,
    /// The weights are rounded too: a product's, or attention's.
    Half,
    BFloat,
    /// Eight bits, with a float32 step for each 32 values.
    Byte,
    /// Sixteen bits, with a float32 step for each 16 values.
    TwoBytes,
};

/// Runs programs on one device. It knows nothing of models.
class Backend {
public:
    virtual ~Backend() = default;

    virtual const DeviceInfo& device() const = 0;
    virtual const DeviceTraits& traits() const = 0;
    /// For a product with weights of a type. On Vulkan, products that are fused round to integers only if all
    /// their weights are quantised.
    virtual Rounding productRounding(PassKind kind, std::uint32_t rows, DType weights) const = 0;
    /// For the queries of one sequence whose scores are not captured.
    virtual Rounding attentionRounding(PassKind /*kind*/, std::uint32_t /*headDim*/) const {
        return Rounding::None;
    }
    virtual BackendCounters counters() const = 0;
    /// What the driver, or for the processor the system, says that this process holds.
    virtual std::optional<std::uint64_t> reportedBytes() const = 0;

    /// Allocates what the plan lists, but for the pages, and uploads the weights, whose stored bytes must
    /// outlive the back end. Progress is in bytes.
    virtual void load(const MemoryPlan& plan, std::span<const Weight> weights, const Progress& progress) = 0;
    /// Resizes the workspace to a later plan for the same weights and cache shape.
    virtual void provision(const MemoryPlan& plan) = 0;

    virtual std::unique_ptr<Page> allocatePage() = 0;
    virtual void copyPage(const Page& from, Page& to) = 0;
    virtual void readPage(const Page& page, std::uint64_t offset, std::span<std::byte> into) = 0;

    virtual std::unique_ptr<Executable> prepare(std::shared_ptr<const Program> program,
                                                PassLayout layout) = 0;
    /// Returns when the pass is done or, if it has no results, nearly done. Throws Cancelled within about 50
    /// ms of a stop request.
    virtual void run(Executable& executable, const PassInput& input, const std::stop_token& stop) = 0;
    /// The last pass's results from a byte offset on: as many as fit through at once, valid until the next
    /// call.
    virtual std::span<const float> results(std::uint64_t offset) = 0;

    /// Fills `into` with the last pass's results from a byte offset on.
    void copyResults(std::uint64_t offset, std::span<float> into);
};

struct BackendOptions {
    /// `auto`, `cpu`, `vulkan` or a DeviceInfo's id.
    std::string device = "auto";
    std::uint32_t threads = 0;
    /// Keeps activations in float32, even where rounding them would be quicker.
    bool exact = false;
    /// Uses the kernel sizes of another kind of device, so that one machine can check them all.
    std::optional<DeviceKind> tunedFor;
    /// Plain kernels run in place of these.
    std::vector<KernelVariant> without;
};

/// The environment's `LAMELLA_KERNELS` adds to `tunedFor` and `without`.
std::unique_ptr<Backend> openBackend(const BackendOptions& options);

} // namespace lamella
