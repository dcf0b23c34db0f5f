#include "backend/vulkan/pipelines.h"

#include <spirv/attention.h>
#include <spirv/attention_merge.h>
#include <spirv/elementwise.h>
#include <spirv/embed.h>
#include <spirv/matmul.h>
#include <spirv/matvec.h>
#include <spirv/rms_norm.h>
#include <spirv/rotate_store.h>
#ifdef LAMELLA_MATRIX_CORES
#include <spirv/matmul_cooperative.h>
#endif

namespace lamella::vulkan {
namespace {

constexpr vk::PushConstantRange argumentRange{.stageFlags = vk::ShaderStageFlagBits::eCompute,
                                              .size = argumentBytes};

std::span<const std::uint32_t> spirvOf(Shader shader) {
    switch (shader) {
    case Shader::Embed:
        return embed_spirv;
    case Shader::RmsNorm:
        return rms_norm_spirv;
    case Shader::Elementwise:
        return elementwise_spirv;
    case Shader::RotateStore:
        return rotate_store_spirv;
    case Shader::MatVec:
        return matvec_spirv;
    case Shader::MatMul:
        return matmul_spirv;
    case Shader::Attention:
        return attention_spirv;
    case Shader::AttentionMerge:
        return attention_merge_spirv;
    case Shader::MatMulCooperative:
#ifdef LAMELLA_MATRIX_CORES
        return matmul_cooperative_spirv;
#endif
        break;
    }
    throw std::logic_error("a shader that this build lacks");
}

} // namespace

Pipelines::Pipelines(const Gpu& gpu)
    : gpu_(gpu), layout_(gpu.device, vk::PipelineLayoutCreateInfo{}.setPushConstantRanges(argumentRange)) {}

void Pipelines::record(const vk::raii::CommandBuffer& commands, const Dispatch& dispatch) {
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, pipelineFor(dispatch.kernel));
    commands.pushConstants<std::byte>(*layout_, argumentRange.stageFlags, 0, dispatch.arguments);
    commands.dispatch(dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
}

vk::Pipeline Pipelines::pipelineFor(const Kernel& kernel) {
    if (const auto found = compiled_.find(kernel); found != compiled_.end()) {
        return *found->second;
    }
    constexpr std::uint32_t constantBytes = sizeof(std::uint32_t);
    std::vector<vk::SpecializationMapEntry> entries;
    for (std::uint32_t id = 0; id < kernel.constants.size(); ++id) {
        entries.push_back({.constantID = id, .offset = id * constantBytes, .size = constantBytes});
    }
    const auto specialisation =
        vk::SpecializationInfo{}.setMapEntries(entries).setData<std::uint32_t>(kernel.constants);
    const std::span<const std::uint32_t> spirv = spirvOf(kernel.shader);
    const vk::raii::ShaderModule module(
        gpu_.device, vk::ShaderModuleCreateInfo{.codeSize = spirv.size_bytes(), .pCode = spirv.data()});
    vk::ComputePipelineCreateInfo info{.stage = {.stage = vk::ShaderStageFlagBits::eCompute,
                                                 .module = *module,
                                                 .pName = "main",
                                                 .pSpecializationInfo = &specialisation},
                                       .layout = *layout_};
    vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo width;
    if (kernel.shader == Shader::MatMulCooperative && gpu_.matrixCores) {
        width.requiredSubgroupSize = gpu_.matrixCores->lanes;
        info.stage.setPNext(&width).setFlags(vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups);
    }
    return *compiled_.emplace(kernel, vk::raii::Pipeline(gpu_.device, nullptr, info)).first->second;
}

} // namespace lamella::vulkan
