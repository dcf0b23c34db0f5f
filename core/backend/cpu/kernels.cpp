// Highway includes this file again for each instruction set.
#ifdef __x86_64__
#define HWY_DISABLED_TARGETS (~(HWY_SSE4 | HWY_AVX2 | HWY_AVX3))
#define HWY_DISABLE_PCLMUL_AES
#else
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_SCALAR | HWY_EMU128)
#define HWY_COMPILE_ONLY_STATIC
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/kernels.cpp"
#include <hwy/foreach_target.h>
// Only after that.
#include "backend/cpu/simd/block_attention-inl.h"
#include "backend/cpu/simd/elementwise-inl.h"
#include "backend/cpu/simd/float_product-inl.h"
#include "backend/cpu/simd/limits-inl.h"
#include "backend/cpu/simd/quantised_product-inl.h"
#include "backend/cpu/simd/row_product-inl.h"
#include "backend/cpu/simd/slice_attention-inl.h"
#include "base/processor.h"

HWY_BEFORE_NAMESPACE();
namespace lamella::cpu::HWY_NAMESPACE {

template <bool HasDot>
Kernels kernelTable(std::string_view id, std::string_view name, bool hasBfloatProducts = false) {
    return {.id = id,
            .name = name,
            .hasBfloatProducts = hasBfloatProducts,
            .quantiseInput = quantiseInput,
            .multiplyQuantised = multiplyQuantised<HasDot>,
            .packInput = packInput,
            .multiplyPacked = multiplyPacked,
            .multiplyRows = multiplyRows,
            .decodePanelRow = decodePanelRow,
            .attendSlice = attendSlice,
            .attendBlock = attendBlock,
            .softmax = softmax,
            .rmsNorm = rmsNorm,
            .rotate = rotate,
            .storeCacheRow = storeCacheRow,
            .add = combineRows<added>,
            .swiGlu = combineRows<gated>,
            .readThrough = readThrough,
            .multiplyInRegisters = multiplyInRegisters};
}

} // namespace lamella::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamella::cpu {

std::vector<Kernels> usableKernels() {
    const ProcessorFeatures features = processorFeatures();
    std::vector<Kernels> usable;
#ifdef __x86_64__
    if ((hwy::SupportedTargets() & HWY_AVX3) != 0) {
        if (features.wideByteDot && features.bfloatDot) {
            usable.push_back(N_AVX3::kernelTable<true>("avx512-bf16", "AVX-512, VNNI, BF16", true));
        }
        if (features.wideByteDot) {
            usable.push_back(N_AVX3::kernelTable<true>("avx512-vnni", "AVX-512, VNNI"));
        }
        usable.push_back(N_AVX3::kernelTable<false>("avx512", "AVX-512"));
    }
    if ((hwy::SupportedTargets() & HWY_AVX2) != 0) {
        if (features.byteDot) {
            usable.push_back(N_AVX2::kernelTable<true>("avx2-vnni", "AVX2, VNNI"));
        }
        usable.push_back(N_AVX2::kernelTable<false>("avx2", "AVX2"));
    }
    usable.push_back(N_SSE4::kernelTable<false>("sse4", "SSE4"));
#else
    if (features.byteDot) {
        usable.push_back(HWY_NAMESPACE::kernelTable<true>("neon-dot", "NEON, dot products"));
    }
    usable.push_back(HWY_NAMESPACE::kernelTable<false>("neon", "NEON"));
#endif
    return usable;
}

} // namespace lamella::cpu
#endif
