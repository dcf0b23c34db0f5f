#pragma once

#include "backend/backend.h"
#include "session/model.h"

namespace lamella::test {

/// A back end with a model loaded, for running programs without a Session.
class Rig {
public:
    Rig(std::shared_ptr<const Model> model, const BackendOptions& options, DType kvType,
        std::uint32_t context);

    const Backend& backend() const { return *backend_; }
    const CacheShape& cache() const { return cache_; }
    /// A page table for a whole context.
    std::vector<std::shared_ptr<Page>> newPages();
    std::vector<PassRow> rowsFor(std::span<const TokenId> tokens, std::uint32_t firstPosition,
                                 PageTable pages) const;

    void run(const Program& program, const PassInput& input);
    /// One row of a tensor that the last pass captured.
    std::span<const float> captured(TensorId tensor, std::uint32_t row, std::uint32_t position) const;
    /// The pages' bytes, one page after another.
    std::vector<std::byte> read(PageTable pages);

private:
    std::shared_ptr<const Model> model_;
    std::unique_ptr<Backend> backend_;
    CacheShape cache_;
    std::uint32_t context_;
    std::vector<TensorShape> shapes_;
    PassLayout layout_;
    std::vector<float> results_;
};

/// Whether the best Vulkan device can run it, if only by emulation.
bool hasVariant(KernelVariant variant);

} // namespace lamella::test

/// The full suite makes a second build, with newer tools and a driver that emulates them, where this must not
/// skip.
#define LAMELLA_NEEDS_VARIANT(variant)                                                                       \
    do {                                                                                                     \
        if (!lamella::test::hasVariant(variant)) {                                                           \
            QVERIFY2(qEnvironmentVariableIsEmpty("LAMELLA_EXPECT_MATRIX_CORES"),                             \
                     "a kernel variant is missing");                                                         \
            QSKIP("this device or build lacks the kernel variant");                                          \
        }                                                                                                    \
    } while (false)
