#include "backend/vulkan/pipelines.h"

#include "backend/vulkan/spirv.h"
#include "base/parallel.h"

#include <mutex>

namespace lamella::vulkan {
namespace {

constexpr vk::PushConstantRange argumentRange{.stageFlags = vk::ShaderStageFlagBits::eCompute,
                                              .size = argumentBytes};

} // namespace

Pipelines::Pipelines(const Gpu& gpu)
    : gpu_(gpu), layout_(gpu.device, vk::PipelineLayoutCreateInfo{}.setPushConstantRanges(argumentRange)),
      cache_(gpu) {}

void Pipelines::compile(std::span<const Dispatch> dispatches) {
    std::vector<const Kernel*> missing;
    for (const Dispatch& dispatch : dispatches) {
        const auto isSame = [&](const Kernel* other) { return *other == dispatch.kernel; };
        if (!compiled_.contains(dispatch.kernel) && std::ranges::none_of(missing, isSame)) {
            missing.push_back(&dispatch.kernel);
        }
    }
    if (missing.empty()) {
        return;
    }
    std::mutex adding;
    inParallel(missing.size(), 1, [&](std::size_t begin, std::size_t end) {
        for (const Kernel* kernel : std::span(missing).subspan(begin, end - begin)) {
            vk::raii::Pipeline pipeline = pipelineOf(*kernel);
            const std::scoped_lock lock(adding);
            compiled_.emplace(*kernel, std::move(pipeline));
        }
    });
    cache_.save();
}

void Pipelines::record(const vk::raii::CommandBuffer& commands, const Dispatch& dispatch) const {
    commands.bindPipeline(vk::PipelineBindPoint::eCompute, *compiled_.at(dispatch.kernel));
    commands.pushConstants<std::byte>(*layout_, argumentRange.stageFlags, 0, dispatch.arguments);
    commands.dispatch(dispatch.groups[0], dispatch.groups[1], dispatch.groups[2]);
}

vk::raii::Pipeline Pipelines::pipelineOf(const Kernel& kernel) const {
    constexpr std::uint32_t constantBytes = sizeof(std::uint32_t);
    std::vector<vk::SpecializationMapEntry> entries;
    entries.reserve(kernel.constants.size());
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
    if (kernel.shader >= Shader::MatMulCooperative && gpu_.abilities.matrixCores) {
        width.requiredSubgroupSize = gpu_.abilities.matrixCores->lanes;
        info.stage.setPNext(&width).setFlags(vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups);
    }
    return {gpu_.device, cache_.handle(), info};
}

} // namespace lamella::vulkan
