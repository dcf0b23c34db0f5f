#include "session/trace.h"

#include "io/safetensors.h"

namespace lamella {

const TensorView& Trace::at(Tap tap, std::uint32_t layer) const {
    return taps.at({tap, infoOf(tap).inBlock ? layer : 0});
}

void writeTrace(const Trace& trace, const std::filesystem::path& path) {
    std::vector<NamedTensor> tensors;
    for (const auto& [id, view] : trace.taps) {
        tensors.push_back({nameOf(id), {view.columns}, view.values});
        if (infoOf(id.tap).rows != Axis::None) {
            tensors.back().shape = {view.rows, view.columns};
        }
    }
    writeSafetensors(path, tensors,
                     {{"position", std::to_string(trace.position)}, {"token", std::to_string(trace.token)}});
}

} // namespace lamella
