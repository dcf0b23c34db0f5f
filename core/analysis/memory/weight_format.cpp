#include "analysis/memory/weight_format.h"

#include "analysis/memory/gguf_mix.h"
#include "base/arithmetic.h"
#include "base/error.h"
#include "base/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace lamella {
namespace {

/// With another number of layers, each takes the type of the file's layer at the same depth.
DType storedTypeOf(const Weight& weight, const PlannedModel& model) {
    const auto found = model.storedTypes.find(weight.id.role);
    if (found == model.storedTypes.end() || found->second.empty()) {
        throw Error(Core::tr("The stored formats of {} leave out one of its tensors.", model.name));
    }
    return found->second[weight.id.layer * found->second.size() / model.spec.layers];
}

} // namespace

const std::vector<std::string>& weightFormatNames() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> all{"f32", "f16", "bf16"};
        for (const GgufMix& mix : ggufMixes()) {
            all.emplace_back(mix.name);
        }
        all.insert(all.end(), {"q5_k", "q4_k", "q3_k", "fp8", "awq", "gptq"});
        return all;
    }();
    return names;
}

bool isPlanningOnlyFormat(std::string_view name) {
    return name == "fp8" || name == "awq" || name == "gptq";
}

WeightFormat::WeightFormat(const PlannedModel& model, std::string_view name)
    : name_(name.empty() ? model.format : name), tensors_(tensorsOf(model)), groupSize_(model.groupSize) {
    const auto assign = [&](const auto& typeOf) {
        for (PlannedTensor& tensor : tensors_) {
            tensor.weight.type = typeOf(tensor);
        }
    };
    const auto mix = std::ranges::find(ggufMixes(), name_, &GgufMix::name);
    if (name_ == model.format && !model.storedTypes.empty()) {
        assign([&](const PlannedTensor& tensor) { return storedTypeOf(tensor.weight, model); });
    } else if (mix != ggufMixes().end()) {
        assign([&](const PlannedTensor& tensor) { return mix->typeOf(tensor, model); });
    } else if (isPlanningOnlyFormat(name_)) {
        packing_ = name_ == "fp8" ? Packing::Fp8 : name_ == "awq" ? Packing::Awq : Packing::Gptq;
        assign([](const PlannedTensor&) { return DType::BF16; });
    } else if (const std::optional<DType> type = parseDType(name_)) {
        assign([&](const PlannedTensor& tensor) {
            const bool keptWide = tensor.weight.isVector || tensor.part == PlannedTensor::Part::Router;
            return keptWide && isQuantised(*type) ? DType::F32 : *type;
        });
    } else {
        throw Error(Core::tr("There is no weight format \"{:.40}\".", name_),
                    Core::tr("Choose one of {}.", fmt::join(weightFormatNames(), ", ")));
    }
}

std::uint64_t WeightFormat::bytesOf(const PlannedTensor& tensor) const {
    const Weight& weight = tensor.weight;
    if (packing_ == Packing::Typed || weight.isVector || !tensor.inBlock() ||
        tensor.part == PlannedTensor::Part::Router) {
        return weight.bytes();
    }
    const std::uint64_t rows = weight.rows;
    const std::uint64_t columns = weight.columns;
    if (packing_ == Packing::Fp8) {
        constexpr std::uint64_t scaledSquare = 128;
        return rows * columns + ceilDiv(rows, scaledSquare) * ceilDiv(columns, scaledSquare) * sizeof(float);
    }
    // A group has a 16-bit scale and a 4-bit zero. GPTQ also lists the group of each column.
    const std::uint64_t groups = rows * ceilDiv(columns, groupSize_);
    return ceilDiv(rows * columns + groups, 2) + 2 * groups +
           (packing_ == Packing::Gptq ? columns * sizeof(std::int32_t) : 0);
}

std::uint64_t WeightFormat::totalBytes() const {
    std::uint64_t total = 0;
    for (const PlannedTensor& tensor : tensors_) {
        total += bytesOf(tensor) * tensor.copies;
    }
    return total;
}

} // namespace lamella
