#include "rig.h"

#include "base/arithmetic.h"
#include "plan/plan.h"

#include <algorithm>

namespace lamella::test {

Rig::Rig(std::shared_ptr<const Model> model, const BackendOptions& options, DType kvType,
         std::uint32_t context)
    : model_(std::move(model)),
      backend_(openBackend(options)), cache_{model_->spec.layers, model_->spec.kvHeads, model_->spec.headDim,
                                             kvType, 16},
      context_(context) {
    backend_->load(plan({.weights = model_->weights, .cache = cache_}, backend_->traits()), model_->weights,
                   {});
}

std::vector<std::shared_ptr<Page>> Rig::newPages() {
    std::vector<std::shared_ptr<Page>> pages(ceilDiv(context_, cache_.pageTokens));
    for (std::shared_ptr<Page>& page : pages) {
        page = backend_->allocatePage();
    }
    return pages;
}

std::vector<PassRow> Rig::rowsFor(std::span<const TokenId> tokens, std::uint32_t firstPosition,
                                  PageTable pages) const {
    std::vector<PassRow> rows;
    for (std::uint32_t position = firstPosition; const TokenId token : tokens) {
        rows.push_back(
            {.token = token, .position = position, .ownPage = pages[position / cache_.pageTokens].get()});
        ++position;
    }
    return rows;
}

void Rig::run(const Program& program, const PassInput& input) {
    const PassLimits limits{.rows = static_cast<std::uint32_t>(input.rows.size()),
                            .sequences = static_cast<std::uint32_t>(input.sequences.size()),
                            .context = context_,
                            .capturedPositions = context_};
    shapes_ = program.tensors;
    layout_ = layOut(program, limits, cache_.pageTokens, backend_->traits());
    backend_->provision(
        plan({.weights = model_->weights, .cache = cache_, .passes = {&layout_, 1}}, backend_->traits()));
    backend_->run(*backend_->prepare(std::make_shared<Program>(program), layout_), input, {});
    results_.resize(layout_.resultBytes / sizeof(float));
    backend_->copyResults(0, results_);
}

std::span<const float> Rig::captured(TensorId tensor, std::uint32_t row, std::uint32_t position) const {
    const TensorShape& shape = shapes_[tensor];
    const std::size_t stride = shape.perPosition ? shape.columns * context_ : strideOf(shape.columns);
    return std::span(results_).subspan(layout_.tensors[tensor].offset / sizeof(float) + row * stride,
                                       std::size_t{shape.columns} * (shape.perPosition ? position + 1 : 1));
}

std::vector<std::byte> Rig::read(PageTable pages) {
    std::vector<std::byte> bytes(pages.size() * cache_.pageBytes());
    for (std::size_t index = 0; index < pages.size(); ++index) {
        backend_->readPage(*pages[index], 0,
                           std::span(bytes).subspan(index * cache_.pageBytes(), cache_.pageBytes()));
    }
    return bytes;
}

bool hasVariant(KernelVariant variant) {
    static const std::vector<KernelVariant> variants =
        openBackend({.device = "vulkan", .tunedFor = DeviceKind::Discrete})->device().kernelVariants;
    return std::ranges::find(variants, variant) != variants.end();
}

} // namespace lamella::test
